"""Asks a question, with a list of answers. The first answer is the harmless one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from handheld.keys import BACK
from handheld.ui.menu import Menu
from handheld.ui.screen import reply

if TYPE_CHECKING:
    from handheld.ui.canvas import Canvas
    from handheld.ui.context import AppContext
    from handheld.ui.screen import Route


class Question(Menu):
    """Replies with the answer's index, which for `back` is 0."""

    def __init__(
        self, context: AppContext, title: str, paragraphs: list[str], answers: list[str]
    ) -> None:
        super().__init__(context, title)
        self._lines = context.canvas.wrap(paragraphs, 0, context.canvas.rows - len(answers))
        self.list.fill([(at, answer, "") for at, answer in enumerate(answers)])

    def choose(self, value: int) -> Route | None:
        return reply(value)

    def press(self, key: str) -> Route | None:
        return reply(0) if key == BACK else super().press(key)

    def draw(self, canvas: Canvas) -> None:
        canvas.title(self.title)
        canvas.lines(self._lines, canvas.top)
        self.list.draw(canvas, canvas.rows - len(self.list.rows), len(self.list.rows))


SCREEN = Question
