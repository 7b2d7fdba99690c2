"""Keeps the sheets within what a handheld can hold, and be sent again by the laptop."""

from __future__ import annotations

from typing import TYPE_CHECKING

from micropython import const

from handheld.version import MAX_TABLE_BYTES
from shared_rules.errors import Refusal
from shared_rules.protocol.packing import pack
from shared_rules.state.sheets import MAX_SHEET_BYTES

if TYPE_CHECKING:
    from shared_rules.state.sheets import Table

_NEWCOMER_BYTES = const(90)
_PLAY_BYTES = const(200)  # Kept free for the turns, Wounds and Scars that play adds.


def require_room_for(table: Table, subject: str | None, newcomers: int = 1) -> None:
    """Refuses unless there is room for that many characters, or for more on the subject's sheet."""
    size = sum([len(pack(sheet)) + 6 for sheet in table.values()])
    if size + newcomers * _NEWCOMER_BYTES > MAX_TABLE_BYTES - _PLAY_BYTES:
        raise Refusal("the handheld has no room for more on the sheets. Remove a character")
    if subject is not None and len(pack(table.get(subject))) > MAX_SHEET_BYTES - _PLAY_BYTES:
        raise Refusal("there is no room for more on this sheet")
