"""A few words, until ok or back is pressed."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roller.keys import BACK, DOWN, OK, UP
from roller.screens.base import CLOSE, Screen

if TYPE_CHECKING:
    from roller.desk import Desk
    from roller.draw.canvas import Canvas
    from roller.screens.base import Route


class Notice(Screen):
    def __init__(self, desk: Desk, heading: str, paragraphs: list[str]) -> None:
        super().__init__(desk)
        self._heading = heading
        self._paragraphs = paragraphs
        self._first = 0

    def press(self, key: str) -> Route | None:
        self._first += (key == DOWN) - (key == UP)
        return CLOSE if key in (OK, BACK) else None

    def draw(self, canvas: Canvas) -> None:
        from roller.draw.large import draw_notice

        self._first = draw_notice(canvas, self._heading, self._paragraphs, self._first)


SCREEN = Notice
