"""Takes an undo back, so that its entry counts again."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roller.store.ledger import Item
from roller.store.past import backwards
from roller.store.rewinding import log_reversal, way_back
from shared_rules.refusal import Refusal
from shared_rules.table.entry import redo_entry, unpack_entry

if TYPE_CHECKING:
    from collections.abc import Iterator

    from roller.store.ledger import Ledger
    from roller.store.shelf import Shelf
    from shared_rules.table.changes import Effect


def standing_undos(ledger: Ledger, device: str = "") -> Iterator[Item]:
    """Those that no redo has taken back, newest first. Given a device, only its own.

    A correction's is left out, as its roll would count beside the corrected one. `waiting` marks
    one that the handheld left for the laptop to work out.
    """
    named: list[str] = []
    for cursor, packed, effects in backwards(ledger.journal, ledger.journal.end):
        entry = unpack_entry(packed)
        target = entry.target()
        if target and target not in named:
            named.append(target)
            if entry.undoes() and "typo" not in entry.params and entry.id.startswith(device):
                undo = Item(cursor, entry, effects or [])
                undo.waiting = effects is None
                yield undo


def undone_by(ledger: Ledger, undo: Item) -> Item | None:
    """The entry that it took back, if the handheld still has that."""
    for cursor, packed, effects in backwards(ledger.journal, undo.cursor):
        entry = unpack_entry(packed)
        if entry.id == undo.entry.undoes():
            item = Item(cursor, entry, effects or [])
            item.undone = True
            return item
    return None


def redo(shelf: Shelf, item: Item, device: str = "") -> list[Effect] | None:
    """Returns what that changed, or None if the laptop has to work it out."""
    for undo in standing_undos(shelf.ledger, device):
        if undo.entry.undoes() == item.entry.id:
            back = None if undo.waiting else way_back(shelf.ledger, undo)
            return log_reversal(shelf, redo_entry(item.entry), back)
    raise Refusal("that has been corrected, redone already, or undone by the GM")
