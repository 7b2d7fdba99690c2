"""Shows, read-only, the result that was open when the handheld changed campaign."""

from __future__ import annotations

from typing import TYPE_CHECKING

from handheld.keys import DOWN, UP
from handheld.ui.screen import CLOSE, Screen

if TYPE_CHECKING:
    from handheld.screens.entry_detail import EntryDetail
    from handheld.ui.canvas import Canvas
    from handheld.ui.context import AppContext
    from handheld.ui.screen import Route, Suspended


class LastResult(Screen):
    def __init__(self, context: AppContext, result: Suspended) -> None:
        super().__init__(context)
        self._result: EntryDetail = result.restored()

    def press(self, key: str) -> Route | None:
        self._result.turn_page(key)
        return None if key in (UP, DOWN) else CLOSE

    def draw(self, canvas: Canvas) -> None:
        self._result.draw_detail(canvas, "", ("", "ok: to the new campaign", ""))


SCREEN = LastResult
