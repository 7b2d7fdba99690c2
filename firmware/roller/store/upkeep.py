"""Checkpoints, and making room on flash. Only history that the laptop has is given up."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from micropython import const

from roller.store.files import draft, save
from roller.store.journal import SPAN
from roller.store.ledger import NOTED
from roller.store.records import size_of
from shared_rules.refusal import Refusal
from shared_rules.table.roster import forget_removed

if TYPE_CHECKING:
    from typing import Any

    from roller.store.ledger import Ledger

_RESERVE_BYTES = const(40 * 1024)  # Kept free for the sync that makes room again.
_ENOSPC = const(28)
_FULL = const("the handheld is full. Sync it with the laptop to make room")


def _drop_oldest(ledger: Ledger) -> bool:
    journal = ledger.journal
    if journal.first >= min(ledger.confirmed, ledger.saved) // SPAN:
        return False
    if size_of(journal.path(journal.first)) >= 0:
        os.remove(journal.path(journal.first))
    journal.first += 1
    return True


def _make_room(ledger: Ledger) -> None:
    while True:
        sizes = os.statvfs(ledger.journal.folder)
        ledger.full = sizes[1] * sizes[3] < _RESERVE_BYTES
        if not (ledger.full and _drop_oldest(ledger)):
            return


def require_room(ledger: Ledger) -> None:
    _make_room(ledger)
    if ledger.full:
        raise Refusal(_FULL)


def recover(ledger: Ledger, error: OSError) -> None:
    """Returns if the write that failed is worth trying again."""
    if error.args[0] != _ENOSPC:
        raise error
    if not _drop_oldest(ledger):
        ledger.full = True
        raise Refusal(_FULL)


def tidy(ledger: Ledger) -> None:
    _make_room(ledger)
    if ledger.journal.end // SPAN > ledger.saved // SPAN or ledger.damaged:
        save_table(ledger)


def save_table(ledger: Ledger) -> None:
    forget_removed(ledger.table)
    path = ledger.journal.folder + "/table.new"
    draft(path, ledger.table, True)
    checkpoint(ledger, path, {})


def checkpoint(ledger: Ledger, drafted: str, changes: dict[str, Any]) -> None:
    """Makes the drafted sheets the checkpoint, as of the end of the journal."""
    note = {
        "end": ledger.journal.end,
        "habits": ledger.habits.rows,
        "targets": ledger.habits.targets,
    }
    for name in NOTED.split():
        note[name] = changes.get(name, getattr(ledger, name))
    save(ledger.journal.folder + "/table", note, drafted)
    ledger.saved, ledger.unsaved_mark, ledger.damaged = ledger.journal.end, b"", False
