"""What each character chose last time, so that it can be offered again."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.dice.die import ENTERED, SOURCE_MASK
from shared_rules.packing import pack, unpack

if TYPE_CHECKING:
    from typing import Any

    from shared_rules.games.play import Params
    from shared_rules.table.entry import Entry

_MOST = 40


class Habits:
    """`rows` holds [actor, action, real dice, packed parameters], the newest first."""

    def __init__(self, rows: list[list[Any]]) -> None:
        self.rows = rows

    def note(self, entry: Entry) -> None:
        if entry.dice and entry.action != "roll" and not entry.abandoned():
            key = [entry.actor, entry.action]
            real = entry.dice[0][2] & SOURCE_MASK == ENTERED
            others = [row for row in self.rows if row[:2] != key]
            self.rows = [key + [real, pack(entry.params)]] + others[: _MOST - 1]

    def last_actor(self) -> str | None:
        return self.rows[0][0] if self.rows else None

    def _row(self, actor: str) -> list[Any] | None:
        """Someone who has not rolled yet is offered what the last player did."""
        rows = [row for row in self.rows if row[0] == actor] or self.rows
        return rows[0] if rows else None

    def last_action(self, actor: str) -> str | None:
        row = self._row(actor)
        return row[1] if row else None

    def real_dice(self, actor: str) -> bool:
        row = self._row(actor)
        return bool(row and row[2])

    def choices(self, actor: str, action: str) -> Params:
        for row in self.rows:
            if row[0] == actor and row[1] == action:
                params: Params = unpack(row[3])
                return params
        return {}
