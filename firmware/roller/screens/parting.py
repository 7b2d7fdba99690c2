"""Closes the screens of a campaign that has been left. A result stays, but only to be read."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roller.keys import DOWN, UP
from roller.screens.base import CLOSE, Route, Screen

if TYPE_CHECKING:
    from roller.desk import Desk
    from roller.draw.canvas import Canvas
    from roller.navigator import Navigator
    from roller.screens.account import Account


def leave_campaign(screens: Navigator) -> None:
    shown, _, name = screens.stack[-1]
    leave = len(screens.stack) - 1 - (screens.branch() in ("quick", "party", "campaigns"))
    if name == "result":
        shown.desk.drop_game()
        screens.follow(Route(leave, "parting", (shown,)))
    else:
        screens.follow(Route(leave))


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
