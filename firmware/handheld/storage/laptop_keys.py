"""The keys of the laptops that may use the radio. docs/reference/formats.md has the format."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from micropython import const

from handheld.storage.atomic_files import load, save
from handheld.storage.records import size_of

if TYPE_CHECKING:
    from typing import Any

_FILE = const("data/keys")
_MOST = const(4)


def laptops(chip: str) -> list[list[Any]]:
    """Returns each laptop's id and key, oldest first.

    Storage copied from another board has none.
    """
    stored = load(_FILE, {})[0] or {}
    return stored["keys"] if stored.get("chip") == chip else []


def add_laptop(chip: str, laptop: str, key: bytes) -> bool:
    """Stores a key, and returns whether it is new. With no room, the oldest is dropped."""
    known = laptops(chip)
    if [laptop, key] in known:
        return False
    others = [each for each in known if each[0] != laptop]
    save(_FILE, {"chip": chip, "keys": others[1 - _MOST :] + [[laptop, key]]})
    return True


def count() -> int:
    return len(laptops((load("data/settings", {})[0] or {}).get("chip", "")))


def forget_laptops() -> None:
    if size_of(_FILE) >= 0:
        os.remove(_FILE)
