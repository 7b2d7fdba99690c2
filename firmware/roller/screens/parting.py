"""A result that was showing when the laptop changed the campaign. It can only be read."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roller.keys import DOWN, UP
from roller.screens.base import CLOSE, Screen

if TYPE_CHECKING:
    from roller.desk import Desk
    from roller.draw.canvas import Canvas
    from roller.screens.account import Account
    from roller.screens.base import Route


class Parting(Screen):
    def __init__(self, desk: Desk, result: Account) -> None:
        super().__init__(desk)
        self._result = result

    def press(self, key: str) -> Route | None:
        self._result.turn_page(key)
        return None if key in (UP, DOWN) else CLOSE

    def draw(self, canvas: Canvas) -> None:
        self._result.draw_account(canvas, "", ("", "ok: to the new campaign", ""))


SCREEN = Parting
