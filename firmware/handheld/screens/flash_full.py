"""Asks what to give up when flash is full. An unfinished roll or edit waits beneath this screen."""

from __future__ import annotations

from typing import TYPE_CHECKING

from micropython import const

from handheld.keys import BACK
from handheld.storage.campaign_log import Full
from handheld.storage.free_space import give_up_oldest, make_room
from handheld.ui.menu import Menu
from handheld.ui.screen import CLOSE, Route, go

if TYPE_CHECKING:
    from handheld.ui.canvas import Canvas
    from handheld.ui.context import AppContext

_WARNING = const("The oldest rolls that no laptop has lose their dice. The sheets stay right.")


class FlashFull(Menu):
    """Lists the ways to make room. The harmless one is first, as `ok` is often pressed unread."""

    def __init__(self, context: AppContext) -> None:
        super().__init__(context, "The handheld is full")
        self._in_hand = bool(context.screens.stack[-1].busy)
        self._asked = False

    def enter(self) -> Route | None:
        context, log = self.context, self.context.store.log
        foldable = make_room(log)
        if self._asked and not log.full:
            return CLOSE
        rows = [("again", "Try again", "")]
        if context.store.campaign and context.offers(go("campaigns")):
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
            return go("campaigns", deleting=True)
        if value == "fold":
            answers = ["No", "Give them up"]
            return go("question", title="Give up rolls?", paragraphs=[_WARNING], answers=answers)
        if value == "again":
            return CLOSE
        try:
            self.context.abandon()
        except Full:
            self.context.unfinished = None  # There is no room even to log its dice as abandoned.
        return Route(2)

    def receive(self, value: int) -> Route | None:
        if not value:
            return None
        count = give_up_oldest(self.context.store.log)
        return go("notice", paragraphs=[f"Rolls given up: {count}."])

    def draw(self, canvas: Canvas) -> None:
        canvas.title(self.title)
        canvas.lines(["Sync it with the laptop,", "or make room here:"], canvas.top)
        self.list.draw(canvas, 2, canvas.rows - 2)


SCREEN = FlashFull
