"""A few words, and the answers to pick from. The first answer is the harmless one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roller.draw.canvas import ROWS, TOP, clip
from roller.keys import BACK
from roller.screens.menu import Menu

if TYPE_CHECKING:
    from collections.abc import Callable

    from roller.desk import Desk
    from roller.draw.canvas import Canvas
    from roller.screens.base import Route


class Question(Menu):
    """`answered` is given the answer's number, which for `back` is 0."""

    def __init__(
        self,
        desk: Desk,
        title: str,
        paragraphs: list[str],
        answers: list[str],
        answered: Callable[[int], Route | None],
    ) -> None:
        super().__init__(desk, title)
        self._lines = clip(paragraphs, ROWS - len(answers))
        self._answered = answered
        self.list.fill([(at, answer, "") for at, answer in enumerate(answers)])

    def choose(self, value: int) -> Route | None:
        return self._answered(value)

    def press(self, key: str) -> Route | None:
        return self._answered(0) if key == BACK else super().press(key)

    def draw(self, canvas: Canvas) -> None:
        canvas.title(self.title)
        canvas.lines(self._lines, TOP)
        self.list.draw(canvas, ROWS - len(self.list.rows), len(self.list.rows))


SCREEN = Question
