"""Asks what is to go when flash is full. A roll or an edit that is in hand waits beneath it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from micropython import const

from roller.draw.canvas import ROWS, TOP
from roller.keys import BACK
from roller.screens.base import CLOSE, Route, go
from roller.screens.menu import Menu
from roller.store.ledger import Full
from roller.store.space import give_up_oldest, make_room

if TYPE_CHECKING:
    from roller.desk import Desk
    from roller.draw.canvas import Canvas

_WARNING = const("The oldest rolls that no laptop has lose their dice. The sheets stay right.")


class FullScreen(Menu):
    """The cursor starts on the row that loses nothing, as `ok` is often pressed unread."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "The handheld is full")
        self._in_hand = bool(desk.top().busy)
        self._asked = False

    def enter(self) -> Route | None:
        desk, ledger = self.desk, self.desk.shelf.ledger
        foldable = make_room(ledger)
        if self._asked and not ledger.full:
            return CLOSE
        rows = [("again", "Try again", "")]
        if desk.shelf.campaign and desk.offers(go("campaigns")):
            rows.append(("delete", "Delete a campaign", ""))
        if foldable:
            rows.append(("fold", "Give up oldest rolls", ""))
        self.list.fill(rows + [("drop", "Drop what is open", "back")] * self._in_hand)
        self.list.at = 0
        return None

    def press(self, key: str) -> Route | None:
        if key != BACK or not self._in_hand:
            return super().press(key)
        if self.list.value() == "drop":
            return self.choose("drop")
        self.list.select("drop")
        return None

    def choose(self, value: str) -> Route | None:
        self._asked = True
        if value == "delete":
            return go("campaigns", True)
        if value == "fold":
            return go("question", "Give up rolls?", [_WARNING], ["No", "Give them up"], self._fold)
        if value == "again":
            return CLOSE
        try:
            self.desk.abandon()
        except Full:
            self.desk.unfinished = None  # There is no room even to log its dice as abandoned.
        return Route(2)

    def _fold(self, agreed: int) -> Route:
        if not agreed:
            return CLOSE
        count = give_up_oldest(self.desk.shelf.ledger)
        return go("notice", "", [f"Rolls given up: {count}."], leave=1)

    def draw(self, canvas: Canvas) -> None:
        canvas.title(self.title)
        canvas.lines(["Sync it with the laptop,", "or make room here:"], TOP)
        self.list.draw(canvas, 2, ROWS - 2)


SCREEN = FullScreen
