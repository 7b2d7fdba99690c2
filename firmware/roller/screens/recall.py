"""An earlier entry, from the history or about to be undone."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roller.keys import BACK, LEFT, OK
from roller.screens.account import Account
from roller.screens.amend import undo
from roller.screens.base import CLOSE, go

if TYPE_CHECKING:
    from roller.desk import Desk
    from roller.draw.canvas import Canvas
    from roller.screens.base import Route
    from roller.store.past import Item


class Recall(Account):
    def __init__(self, desk: Desk, item: Item, undoing: bool) -> None:
        super().__init__(desk, item)
        self._undoing = undoing

    def press(self, key: str) -> Route | None:
        if key == OK and self._undoing:
            return undo(self.desk, self.item)
        if key in (OK, LEFT) and self.item.can_be_undone():
            return go("amend", self.item)
        self.turn_page(key)
        return CLOSE if key in (OK, BACK) else None

    def draw(self, canvas: Canvas) -> None:
        hint = "ok: fix or undo" if self.item.can_be_undone() else "back: history"
        if self._undoing:
            hint = "ok: undo   back: keep"
        self.draw_account(canvas, "Undo?" if self._undoing else "", ("", hint, ""))


SCREEN = Recall
