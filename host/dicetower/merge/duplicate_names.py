"""Renames or reseats a character whose name or seat is already taken."""

from __future__ import annotations

from itertools import count
from typing import TYPE_CHECKING

from dicetower.merge.apply_changes import apply_changes
from dicetower.merge.concurrent_entries import name_others
from dicetower.merge.conflict_rows import NAMESAKE, ConflictRow, of_entry
from dicetower.user_input import MAX_TEXT, fold
from shared_rules.engine.add_remove import stem_of
from shared_rules.errors import Refusal
from shared_rules.state.sheets import is_seated, read, seated

if TYPE_CHECKING:
    from dicetower.db.log import Log
    from dicetower.merge.concurrent_entries import ConcurrentEntries
    from shared_rules.state.changes import Change
    from shared_rules.state.sheets import Table


def rename_duplicates(
    entry_id: str, before: Table, after: Table, concurrent: ConcurrentEntries | None
) -> tuple[Table, list[Change], list[ConflictRow]]:
    """Renames and reseats characters so that the entry leaves no two with one name or seat.

    Returns the new table, the changes that made it, and a conflict if anyone was renamed.
    """
    changed = [each for each, sheet in after.items() if sheet is not before.get(each)]
    named = {each for each in changed if _name(after, each) not in (None, _name(before, each))}
    if not named:
        return after, [], []
    seats = seated(after)
    # The hidden one is renamed, since a number would tell the players that there is another.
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
    if concurrent is not None:
        details |= name_others(*(concurrent.changed((each, "name", "")) for each in subjects))
    conflicts = [ConflictRow(entry_id, NAMESAKE, details)] if renamed else []
    return apply_changes(after, "edit", changes), changes, conflicts


def refuse_renaming(campaign: Log, entry_id: str) -> None:
    """Raises Refusal if an entry led to a renaming, since at the laptop the GM can pick a name."""
    for conflict in of_entry(campaign, entry_id):
        if conflict.kind == NAMESAKE:
            (_, name, _), *_ = conflict.details["renamed"]
            raise Refusal(f"there is another {name} now. Rename that one first")


def _name(table: Table, subject: str) -> str | None:
    return table[subject]["name"] if is_seated(table, subject) else None


def _numbered(name: str, hidden: bool, taken: set[str]) -> str:
    stem = stem_of(name)[: MAX_TEXT - 5].strip() + (" h" if hidden else " ")
    numbers = count(1 if hidden else 2)
    return next(free for number in numbers if fold(free := f"{stem}{number}") not in taken)


def _reseated(table: Table, newcomers: list[str]) -> list[Change]:
    """Moves all the newcomers to the end if any one's seat is taken, so they keep their order."""
    held = {read(table, each, "seat", 0) for each in seated(table) if each not in newcomers}
    if held.isdisjoint(read(table, each, "seat") for each in newcomers):
        return []
    return [["set", each, "seat", seat] for seat, each in enumerate(newcomers, max(held) + 1)]
