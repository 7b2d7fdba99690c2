"""A roll in progress. Cutting the power must not lose it, nor make its dice go away."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from micropython import const

from roller.store.records import VALUE, encode, size_of, write_file
from shared_rules.table.entry import unpack_entry

if TYPE_CHECKING:
    from typing import Any

    from roller.store.ledger import Ledger
    from shared_rules.table.entry import Entry

_FILE = const("/unfinished")


def keep(ledger: Ledger, abandoned: Entry, state: list[Any]) -> None:
    """With no state, it cannot be taken up again. The next entry outdates this with no write."""
    kept = encode(VALUE, [ledger.last_own, abandoned.pack()] + state)
    # One write needs no draft, as littlefs keeps the old content until the file is closed.
    write_file(ledger.journal.folder + _FILE, kept, "wb")


def forget(ledger: Ledger) -> None:
    if size_of(ledger.journal.folder + _FILE) >= 0:
        os.remove(ledger.journal.folder + _FILE)


def cut_off(ledger: Ledger) -> tuple[Entry, list[Any]] | None:
    """What was kept, if nothing has been logged since."""
    from roller.store.files import load

    kept = load(ledger.journal.folder + _FILE, {})[0]
    return (unpack_entry(kept[1]), kept[2:]) if kept and kept[0] == ledger.last_own else None
