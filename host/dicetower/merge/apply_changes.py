"""Applies an entry's changes to a table that may not be the one that they were made for.

Merging and the replay for an undo both use this, so a hit on a removed character counts after all
if the removal is undone. Any logged change can be passed in, however malformed.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.engine.entry_text import UNLISTED
from shared_rules.state.changes import apply
from shared_rules.state.sheets import SHARED, is_seated, write

if TYPE_CHECKING:
    from shared_rules.state.changes import Change
    from shared_rules.state.sheets import Table

_BOOKKEEPING = frozenset([*UNLISTED.split(), "cover", "help", "tended"])
_ASSUMED = ("str", "dex", "cha")
_VERBATIM = ("edit", "gap", "undo", "redo")


def matters(field: str) -> bool:
    """Whether users think of a field as part of a sheet, unlike the rules' bookkeeping."""
    return field not in _BOOKKEEPING


def fields_named(change: Change) -> list[str]:
    match change:
        case ["make", str(), dict(sheet)]:
            return list(sheet)
        case [_, str(), str(field), *_]:
            return [field]
    return []


def absentees(table: Table, changes: list[Change]) -> set[str]:
    """Returns the characters that the changes name, less those at the table or brought to it."""
    named, brought = set(), {SHARED}
    for change in changes:
        (operation, subject, *_), fields = change, fields_named(change)
        if operation in ("undo", "redo") or not isinstance(subject, str):
            continue
        named.add(subject)
        is_new = operation == "make" and "name" in fields and subject not in table
        if is_new or "seat" in fields or "removed" in fields:
            brought.add(subject)
    return {subject for subject in named - brought if not is_seated(table, subject)}


def applicable(table: Table, action: str, changes: list[Change]) -> list[Change]:
    """Leaves out changes to absent characters, and assumed scores where one is now written in."""
    gone = absentees(table, changes)

    def applies(change: Change) -> bool:
        match change:
            case [_, str(subject), *_] if subject in gone:
                return False
            case ["set", str(subject), field, _] if is_assumed_score(field):
                return action in _VERBATIM or field not in table.get(subject, ())
        return True

    return list(filter(applies, changes))


def is_assumed_score(field: str) -> bool:
    """Whether rules set this field only to write in an assumed score where it is blank."""
    return field in _ASSUMED


def apply_changes(table: Table, action: str, changes: list[Change]) -> Table:
    after = dict(table)
    apply(after, applicable(table, action, changes))
    keep_hidden(table, after)
    return after


def keep_hidden(before: Table, after: Table) -> None:
    """Keeps removed characters hidden, since removal empties a sheet but for its name."""
    for subject, sheet in before.items():
        if sheet.get("hidden") and "removed" in after.get(subject, ()):
            write(after, subject, "hidden", True)
