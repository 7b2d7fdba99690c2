"""Applies an entry's changes to a table that may not be the one that they were made for.

Arrival and the replay behind an undo both come through here, so a hit on someone who had been
removed counts after all if the removal is undone.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.engine.entry_text import UNTOLD
from shared_rules.state.changes import apply
from shared_rules.state.sheets import SHARED, is_seated, write

if TYPE_CHECKING:
    from shared_rules.state.changes import Change
    from shared_rules.state.sheets import Table

_BOOKKEEPING = frozenset([*UNTOLD.split(), "cover", "help", "tended"])
_ASSUMED = ("str", "dex", "cha")
_VERBATIM = ("edit", "gap", "undo", "redo")


def matters(field: str) -> bool:
    """Whether people think of it as part of a sheet, unlike a count that the rules keep."""
    return field not in _BOOKKEEPING


def fields_named(change: Change) -> list[str]:
    match change:
        case ["make", str(), dict(sheet)]:
            return list(sheet)
        case [_, str(), str(field), *_]:
            return [field]
    return []


def absentees(table: Table, changes: list[Change]) -> set[str]:
    """Those whom the changes are for, who are not at the table, and whom they do not bring."""
    named, brought = set(), {SHARED}
    for change in changes:
        subject, fields = change[1], fields_named(change)
        if change[0] in ("undo", "redo") or not isinstance(subject, str):
            continue
        named.add(subject)
        is_new = change[0] == "make" and "name" in fields and subject not in table
        if is_new or "seat" in fields or "removed" in fields:
            brought.add(subject)
    return {subject for subject in named - brought if not is_seated(table, subject)}


def applicable(table: Table, action: str, changes: list[Change]) -> list[Change]:
    gone = list(absentees(table, changes))
    return [
        change
        for change in changes
        if change[1] not in gone and (action in _VERBATIM or not _is_filled(table, change))
    ]


def fills_a_blank(change: Change) -> bool:
    """A rule sets an ability score only to write in the one that is assumed when it is missing."""
    return change[0] == "set" and len(change) > 2 and change[2] in _ASSUMED


def _is_filled(table: Table, change: Change) -> bool:
    return fills_a_blank(change) and change[2] in table.get(str(change[1]), ())


def apply_changes(table: Table, action: str, changes: list[Change]) -> Table:
    """The table after the changes."""
    after = dict(table)
    apply(after, applicable(table, action, changes))
    keep_hidden(table, after)
    return after


def keep_hidden(before: Table, after: Table) -> None:
    """Removing a character empties their sheet but for the name, which must stay as secret."""
    for subject, sheet in before.items():
        if sheet.get("hidden") and "removed" in after.get(subject, ()):
            write(after, subject, "hidden", True)
