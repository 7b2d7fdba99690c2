"""Deletes a campaign from flash. One rename decides it, so a power cut leaves all of it or none."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from micropython import const

from roller.store.opening import CAMPAIGNS, DELETED, campaigns, open_ledger, save_settings
from roller.store.records import size_of

if TYPE_CHECKING:
    from roller.store.shelf import Shelf

_NAMES_AT_ONCE = const(16)  # Hundreds would not fit a small heap.


def delete(shelf: Shelf, campaign: str) -> None:
    """From the open campaign, the handheld goes into another, if it has one."""
    leaving = campaign == shelf.campaign
    shelf.ledger.visited = None
    shelf.outdate_hello()
    if leaving:
        shelf.ledger.unsaved_mark = b""
        other = ([each for each in campaigns() if each != campaign] + [""])[0]
        save_settings(shelf, other)
    try:
        clear_deleted()
        os.rename(CAMPAIGNS + "/" + campaign, DELETED)
        clear_deleted()
    finally:
        if leaving:
            shelf.campaign = other
            shelf.ledger.table.clear()  # There may not be room for two.
            shelf.ledger = open_ledger(other)


def clear_deleted() -> None:
    """Removes what is left of a deleted campaign. A start does too, after a power cut."""
    while size_of(DELETED) >= 0:
        names: list[str] = []
        for found in os.ilistdir(DELETED):
            if len(names) < _NAMES_AT_ONCE:
                names.append(found[0])
        for name in names:
            os.remove(DELETED + "/" + name)
        if not names:
            os.rmdir(DELETED)
