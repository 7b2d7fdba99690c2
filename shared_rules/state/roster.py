"""Keeps a table sound as characters come and go, on the handheld and the laptop alike."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.errors import Refusal
from shared_rules.state.sheets import SHARED, is_seated, seated

if TYPE_CHECKING:
    from shared_rules.state.sheets import Table

_MOST_REMEMBERED = 24


def forget_removed(table: Table) -> None:
    """Drops removed characters' names once there are many, as a handheld has no room for all."""
    gone = [subject for subject in table if subject != SHARED and not is_seated(table, subject)]
    for subject in gone if len(gone) > _MOST_REMEMBERED else ():
        del table[subject]


def refuse_duplicate_names(before: Table, after: Table) -> None:
    """Refuses an undo that brings back a name that someone else has been given since."""
    was, now = [
        [table[each]["name"].lower() for each in seated(table)] for table in (before, after)
    ]
    for each in seated(after):
        name = after[each]["name"]
        if now.count(name.lower()) > max(1, was.count(name.lower())):
            raise Refusal(f"there is another {name} now. Rename that one first")
