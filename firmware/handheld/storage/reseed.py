"""Reseeds the dice at a boot whose saved seed was lost, or whose next one could not be saved.

If the board's own noise were stuck too, its dice and its ids would be those of another start.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from handheld.storage.load import save_settings
from handheld.storage.pending_roll import load_pending
from shared_rules.protocol.packing import pack
from shared_rules.state.entry import RUN_LENGTH, Author

if TYPE_CHECKING:
    from handheld.storage.device_store import DeviceStore


def reseed(store: DeviceStore) -> None:
    """Mixes in the journal's end and any saved roll, which change before any new die is shown."""
    kept = load_pending(store.log)
    if not (kept or store.log.journal.end):
        return
    store.source.stir(pack([store.campaign, store.log.journal.end, kept and kept[0].dice]))
    store.run = store.source.tag(RUN_LENGTH)
    store.author = Author(store.author.device, store.run)
    try:
        save_settings(store, store.campaign, False)
    except OSError:
        pass  # Flash is still full, and the next start comes here too.
