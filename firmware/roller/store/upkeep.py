"""Checkpoints, and noticing that flash is running short."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from roller.store.files import save
from roller.store.journal import SPAN
from roller.store.ledger import NOTED
from shared_rules.refusal import Refusal
from shared_rules.table.roster import forget_removed

if TYPE_CHECKING:
    from typing import Any

    from roller.store.ledger import Ledger

SHORT_BYTES = 80 * 1024


def free_bytes(ledger: Ledger) -> int:
    sizes = os.statvfs(ledger.journal.folder)
    return int(sizes[1] * sizes[3])


def tidy(ledger: Ledger) -> None:
    ledger.short = ledger.full = False
    if free_bytes(ledger) < SHORT_BYTES:
        from roller.store.space import make_room

        make_room(ledger)
    if ledger.journal.end // SPAN > ledger.saved // SPAN or ledger.damaged:
        try:
            save_table(ledger)
        except Refusal:
            pass  # There is no room. The journal will do, and the next roll says why.


def free_slots(ledger: Ledger) -> None:
    try:
        ledger.journal.flush()
    except OSError as error:
        from roller.store.space import recover

        try:
            recover(ledger, error)
        except Refusal:
            pass  # The slots will do, and the next roll says why.


def save_table(ledger: Ledger) -> None:
    forget_removed(ledger.table)
    while True:
        try:
            checkpoint(ledger, "", {})
            return
        except OSError as error:
            from roller.store.space import recover

            recover(ledger, error)


def checkpoint(ledger: Ledger, drafted: str, changes: dict[str, Any]) -> None:
    """Makes the drafted sheets, or else the table, the checkpoint as of the end of the journal."""
    ledger.journal.flush()
    if ledger.damaged:
        from roller.store.ends import remove_slots

        remove_slots(ledger.journal)  # A damaged one would be reported at every start.
    note = {
        "end": ledger.journal.end,
        "habits": ledger.habits.rows,
        "targets": ledger.habits.targets,
    }
    for name in NOTED.split():
        note[name] = changes.get(name, getattr(ledger, name))
    save(ledger.journal.folder + "/table", note, drafted, None if drafted else ledger.table)
    ledger.saved, ledger.unsaved_mark, ledger.damaged = ledger.journal.end, b"", False
