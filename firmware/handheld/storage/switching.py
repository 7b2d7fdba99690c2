"""Takes the handheld from one campaign into another."""

from __future__ import annotations

from typing import TYPE_CHECKING

from micropython import const

from handheld.storage.atomic_files import free_bytes, make_folder
from handheld.storage.campaign_log import FULL, Full
from handheld.storage.checkpoints import save_table
from handheld.storage.journal_bounds import remove_slots
from handheld.storage.load import CAMPAIGNS, open_log, save_settings

if TYPE_CHECKING:
    from handheld.storage.device_store import DeviceStore

_SWITCH_BYTES = const(20 * 1024)  # For a checkpoint, a folder, the settings and a first table.


def switch(store: DeviceStore, campaign: str) -> None:
    """Opens another campaign, after writing a checkpoint of the one that is left."""
    if store.campaign and free_bytes() < _SWITCH_BYTES:
        from handheld.storage.free_space import make_room

        make_room(store.log)
        if free_bytes() < _SWITCH_BYTES:
            raise Full(FULL)
    if store.log.unsaved_mark:
        store.append(b"")
    if store.campaign:
        if store.log.saved < store.log.journal.end:
            save_table(store.log)
        remove_slots(store.log.journal)
        make_folder(CAMPAIGNS + "/" + campaign)
    save_settings(store, campaign)
    store.campaign = campaign
    store.log.table.clear()  # There may not be room for two.
    store.log = open_log(campaign)
