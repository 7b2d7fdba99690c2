"""A roll that has just been saved, and the quick ways on from it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roller.keys import BACK, LEFT, OK, RIGHT
from roller.screens.account import Account
from roller.screens.base import FINISH, go
from shared_rules.games.play import Play
from shared_rules.table.sheets import is_foe, name_of

if TYPE_CHECKING:
    from roller.desk import Desk
    from roller.draw.canvas import Canvas
    from roller.screens.base import Route
    from roller.store.ledger import Item


class Result(Account):
    def __init__(self, desk: Desk, item: Item, real: bool, repeat: int) -> None:
        super().__init__(desk, item)
        self._real = real
        self._repeat = repeat
        self._action = desk.action(item.entry.action)
        self._next = ""

    def refresh(self) -> None:
        """Finds the next seat on the same side that can make the same roll."""
        super().refresh()
        desk, actor, who = self.desk, self.item.entry.actor, self.item.entry.params.get("who")
        table = desk.table()
        seats = [
            seat
            for seat in (desk.seats_after(actor, who) if actor in table and actor else ())
            if is_foe(table[seat]) == is_foe(table[actor])
            and self._action in desk.actions_for(seat)
        ]
        self._next = seats[0] if seats else ""

    def _repeats(self) -> bool:
        return bool(self._action and self._action.repeats and not self.item.entry.changes)

    def press(self, key: str) -> Route | None:
        params = self.item.entry.params
        if key == OK and self._action and self._repeats():
            play = Play(self._action, params)
            play.forget_choices()
            return go("rolling", play, self._real, FINISH, self._repeat + 1, leave=1)
        if key in (OK, BACK):
            return FINISH
        if key == LEFT and not self.item.undone:
            return go("amend", self.item)
        if key == RIGHT and self._next:
            return go("form", self._action, self._next, params, leave=1)
        self.turn_page(key)
        return None

    def draw(self, canvas: Canvas) -> None:
        name = name_of(self.desk.table(), self._next) if self._next else ""
        fix = "" if self.item.undone else "◀ fix"
        hints = (fix, "ok: again" if self._repeats() else "ok: next", name)
        self.draw_account(canvas, f"#{self._repeat}" if self._repeat > 1 else "", hints)


SCREEN = Result
