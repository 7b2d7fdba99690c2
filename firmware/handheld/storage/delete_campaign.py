"""Deletes a campaign from flash. One rename decides it, so a power cut leaves all of it or none."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from handheld.storage.clear_deleted import DELETED, clear_deleted
from handheld.storage.load import CAMPAIGNS, campaigns, open_log, save_settings

if TYPE_CHECKING:
    from handheld.storage.device_store import DeviceStore


def delete(store: DeviceStore, campaign: str) -> None:
    """Deletes a campaign. If it was the open one, another is opened, if there is any."""
    leaving = campaign == store.campaign
    store.log.visited = None
    store.outdate_hello()
    if leaving:
        store.log.unsaved_mark = b""
        other = ([each for each in campaigns() if each != campaign] + [""])[0]
        save_settings(store, other)
    try:
        clear_deleted()
        os.rename(CAMPAIGNS + "/" + campaign, DELETED)
        clear_deleted()
    finally:
        if leaving:
            store.campaign = other
            store.log.table.clear()  # There may not be room for two.
            store.log = open_log(other)
