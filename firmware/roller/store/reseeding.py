"""For a start whose saved seed is no safeguard: it was lost, or the next could not be saved.

If the board's own noise were stuck too, its dice and its ids would be those of another start.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from roller.store.opening import save_settings
from roller.store.unfinished import cut_off
from shared_rules.packing import pack
from shared_rules.table.entry import RUN_LENGTH, Author

if TYPE_CHECKING:
    from roller.store.shelf import Shelf


def reseed(shelf: Shelf) -> None:
    """No die is shown before it is on flash, so what is there differs once any has been."""
    kept = cut_off(shelf.ledger)
    if not (kept or shelf.ledger.journal.end):
        return
    shelf.source.stir(pack([shelf.campaign, shelf.ledger.journal.end, kept and kept[0].dice]))
    shelf.run = shelf.source.tag(RUN_LENGTH)
    shelf.author = Author(shelf.author.device, shelf.run)
    try:
        save_settings(shelf, shelf.campaign, False)
    except OSError:
        pass  # Flash is still full, and the next start comes here too.
