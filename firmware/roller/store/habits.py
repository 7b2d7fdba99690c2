"""What each character chose last time, so that it can be offered again."""

from __future__ import annotations

from typing import TYPE_CHECKING

from micropython import const

from shared_rules.dice.die import ENTERED, SOURCE_MASK
from shared_rules.packing import pack, unpack

if TYPE_CHECKING:
    from typing import Any

    from shared_rules.table.entry import Entry

_MOST = const(24)


class Habits:
    """Each row is a packed [actor, action, real dice, parameters]. The newest is first."""

    def __init__(self) -> None:
        self.rows: list[bytes] = []

    def note(self, entry: Entry) -> None:
        if entry.dice and entry.action != "roll" and not entry.abandoned():
            real = entry.dice[0][2] & SOURCE_MASK == ENTERED
            row = pack([entry.actor, entry.action, real, entry.params])
            key = pack(entry.actor) + pack(entry.action)
            others = [other for other in self.rows if not other[1:].startswith(key)]
            self.rows = [row] + others[: _MOST - 1]

    def last(self, *key: str) -> list[Any] | None:
        """The newest row of all, or for an actor, or for an actor and an action."""
        start = b"".join([pack(part) for part in key])
        for row in self.rows:
            if row[1:].startswith(start):
                found: list[Any] = unpack(row)
                return found
        return None
