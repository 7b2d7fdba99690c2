"""A roll in progress. Cutting the power must not lose it, nor make its dice go away."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from micropython import const

from roller.store.files import load, save
from roller.store.records import size_of
from shared_rules.table.entry import unpack_entry

if TYPE_CHECKING:
    from typing import Any

    from roller.store.ledger import Ledger
    from shared_rules.table.entry import Entry

_FILE = const("/unfinished")


def keep(ledger: Ledger, abandoned: Entry, state: list[Any]) -> None:
    """With no state, it cannot be taken up again. The next entry outdates this with no write."""
    save(ledger.journal.folder + _FILE, [ledger.last_own, abandoned.pack()] + state)


def forget(ledger: Ledger) -> None:
    if size_of(ledger.journal.folder + _FILE) >= 0:
        os.remove(ledger.journal.folder + _FILE)


def cut_off(ledger: Ledger) -> tuple[Entry, list[Any]] | None:
    """What was kept, if nothing has been logged since."""
    kept = load(ledger.journal.folder + _FILE, {})[0]
    return (unpack_entry(kept[1]), kept[2:]) if kept and kept[0] == ledger.last_own else None
