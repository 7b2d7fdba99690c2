"""Generated dice that were shown in mid-roll. Cutting the power must not make them go away."""

from __future__ import annotations

from typing import TYPE_CHECKING

from micropython import const

from roller.store.files import load, save
from shared_rules.refusal import Refusal
from shared_rules.table.entry import unpack_entry

if TYPE_CHECKING:
    from roller.store.ledger import Ledger
    from roller.store.shelf import Shelf
    from shared_rules.table.entry import Entry

_FILE = const("/unfinished")


def keep(ledger: Ledger, abandoned: Entry) -> None:
    """The next entry, which ends the roll, outdates this with no further write."""
    save(ledger.journal.folder + _FILE, [ledger.last_own, abandoned.pack()])


def log_if_cut_off(shelf: Shelf) -> None:
    kept = load(shelf.ledger.journal.folder + _FILE, {})[0]
    if kept and kept[0] == shelf.ledger.last_own:
        try:
            shelf.record([(unpack_entry(kept[1]), [])])
        except Refusal:
            pass  # Flash is full, and the handheld has to start so that a sync can make room.
