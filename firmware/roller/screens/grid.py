"""Picks a choice from a grid."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roller.draw.canvas import WIDTH
from roller.draw.font import SMALL
from roller.keys import BACK, OK
from roller.screens.base import CLOSE, Route, Screen
from roller.screens.cells import Cells
from shared_rules.games.story import caption

if TYPE_CHECKING:
    from collections.abc import Callable

    from roller.desk import Desk
    from roller.draw.canvas import Canvas
    from shared_rules.games.declare import Param


class Grid(Screen):
    """It stands in front of a form, and `back` leaves both."""

    def __init__(
        self, desk: Desk, title: str, param: Param, value: str, done: Callable[[str], None]
    ) -> None:
        super().__init__(desk)
        options, columns = param.options, param.columns
        self._title = title
        self._done = done
        self._cells = Cells([options[at : at + columns] for at in range(0, len(options), columns)])
        self._cells.row, self._cells.column = divmod(options.index(value), columns)
        self._labels = {option: self._shown(option) for option in options}

    def press(self, key: str) -> Route | None:
        if key == OK:
            self._done(self._cells.value())
            return CLOSE
        if key == BACK:
            return Route(2)
        self._cells.move(key)
        return None

    def _shown(self, option: str) -> str:
        text, room = caption(option), WIDTH // len(self._cells.rows[0]) - 1
        while SMALL.width(text) > room:
            text = text.rstrip(".")[:-1].rstrip("aeiou") + "."
        return text

    def draw(self, canvas: Canvas) -> None:
        canvas.title(self._title)
        self._cells.draw(canvas, 14, 13, self._labels.__getitem__)


SCREEN = Grid
