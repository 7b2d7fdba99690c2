"""Saves the roll in progress, so that a power cut neither loses it nor hides its dice."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from micropython import const

from handheld.storage.records import VALUE, encode, size_of, write_file
from shared_rules.state.entry import unpack_entry

if TYPE_CHECKING:
    from typing import Any

    from handheld.storage.campaign_log import CampaignLog
    from shared_rules.state.entry import Entry

_FILE = const("/unfinished")


def keep(log: CampaignLog, abandoned: Entry, state: list[Any]) -> None:
    """Saves a roll, which needs a `state` to be resumed.

    The next entry outdates it, with no write.
    """
    kept = encode(VALUE, [log.last_own, abandoned.pack()] + state)
    # One write needs no draft, as littlefs keeps the old content until the file is closed.
    write_file(log.journal.folder + _FILE, kept, "wb")


def forget(log: CampaignLog) -> None:
    if size_of(log.journal.folder + _FILE) >= 0:
        os.remove(log.journal.folder + _FILE)


def load_pending(log: CampaignLog) -> tuple[Entry, list[Any]] | None:
    """Returns the saved roll and its state, or None if an entry has been logged since."""
    from handheld.storage.atomic_files import load

    kept = load(log.journal.folder + _FILE, {})[0]
    return (unpack_entry(kept[1]), kept[2:]) if kept and kept[0] == log.last_own else None
