"""For a start whose saved seed is no safeguard: it was lost, or the next could not be saved.

If the board's own noise were stuck too, its dice and its ids would be those of another start.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from handheld.storage.load import save_settings
from handheld.storage.pending_roll import cut_off
from shared_rules.protocol.packing import pack
from shared_rules.state.entry import RUN_LENGTH, Author

if TYPE_CHECKING:
    from handheld.storage.device_store import DeviceStore


def reseed(store: DeviceStore) -> None:
    """No die is shown before it is on flash, so what is there differs once any has been."""
    kept = cut_off(store.log)
    if not (kept or store.log.journal.end):
        return
    store.source.stir(pack([store.campaign, store.log.journal.end, kept and kept[0].dice]))
    store.run = store.source.tag(RUN_LENGTH)
    store.author = Author(store.author.device, store.run)
    try:
        save_settings(store, store.campaign, False)
    except OSError:
        pass  # Flash is still full, and the next start comes here too.
