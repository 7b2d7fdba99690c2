"""Gives a name or a seat of their own to whoever arrives with one that is taken."""

from __future__ import annotations

from itertools import count
from typing import TYPE_CHECKING

from dicetower.merge.conflict_rows import NAMESAKE, ConflictRow, of_entry
from dicetower.user_input import MAX_TEXT, fold
from shared_rules.engine.add_remove import stem_of
from shared_rules.errors import Refusal
from shared_rules.state.sheets import is_seated, read, seated

if TYPE_CHECKING:
    from dicetower.db.log import Log
    from shared_rules.state.changes import Change
    from shared_rules.state.sheets import Table


def rename_duplicates(
    entry_id: str, before: Table, after: Table
) -> tuple[list[Change], list[ConflictRow]]:
    """The changes that leave nobody sharing a name or a seat because of this entry."""
    changed = [each for each, sheet in after.items() if sheet is not before.get(each)]
    named = {each for each in changed if _name(after, each) not in (None, _name(before, each))}
    if not named:
        return [], []
    seats = seated(after)
    # The hidden give way, since a number would tell the players that there is another.
    new = {fold(after[each]["name"]) for each in named if not after[each].get("hidden")}
    named |= {x for x in seats if after[x].get("hidden") and fold(after[x]["name"]) in new}
    taken = {fold(after[each]["name"]) for each in seats if each not in named}
    wanted = {fold(after[each]["name"]) for each in seats}
    renamed = []
    for subject in sorted(filter(named.__contains__, seats), key=lambda x: "hidden" in after[x]):
        name = given = after[subject]["name"]
        if fold(name) in taken:
            given = _numbered(name, "hidden" in after[subject], taken | wanted)
            renamed.append([subject, name, given])
        taken.add(fold(given))
    changes = [["set", subject, "name", given] for subject, _, given in renamed]
    changes += _reseated(after, [each for each in seats if not is_seated(before, each)])
    shared = {fold(name) for _, name, _ in renamed}
    subjects = [each for each in seats if fold(after[each]["name"]) in shared]
    details = {"renamed": renamed, "subjects": subjects}
    return changes, [ConflictRow(entry_id, NAMESAKE, details)] if renamed else []


def refuse_renaming(campaign: Log, entry_id: str) -> None:
    """At the laptop the GM is there to choose a name, so none is made up."""
    for conflict in of_entry(campaign, entry_id):
        if conflict.kind == NAMESAKE:
            name = conflict.details["renamed"][0][1]
            raise Refusal(f"there is another {name} now. Rename that one first")


def _name(table: Table, subject: str) -> str | None:
    return table[subject]["name"] if is_seated(table, subject) else None


def _numbered(name: str, hidden: bool, taken: set[str]) -> str:
    stem = stem_of(name)[: MAX_TEXT - 5].strip() + (" h" if hidden else " ")
    numbers = count(1 if hidden else 2)
    return next(free for number in numbers if fold(free := f"{stem}{number}") not in taken)


def _reseated(table: Table, newcomers: list[str]) -> list[Change]:
    """If one has to move they all do, so that they keep their order."""
    held = {read(table, each, "seat", 0) for each in seated(table) if each not in newcomers}
    if held.isdisjoint(read(table, each, "seat") for each in newcomers):
        return []
    return [["set", each, "seat", seat] for seat, each in enumerate(newcomers, max(held) + 1)]
