"""The main menu, which is always at the bottom of the stack."""

from __future__ import annotations

from typing import TYPE_CHECKING

from handheld.ui.menu import Menu, Rows
from handheld.ui.screen import Route, go
from shared_rules.state.sheets import SHARED, read

if TYPE_CHECKING:
    from handheld.ui.context import AppContext

_ROWS = (
    ("party", "Party", ""),
    ("quick_roll", "Quick roll", ""),
    ("history", "History", ""),
    ("undo", "Undo last", ""),
    ("redo", "Redo", ""),
    ("type", "Type dice", ""),
    ("campaigns", "Campaigns", ""),
    ("settings", "Handheld", ""),
)


class Home(Menu):
    anchor = True

    def __init__(self, context: AppContext) -> None:
        super().__init__(context, "")
        self.list.fill(list(_ROWS))

    def refresh(self) -> None:
        context = self.context
        context.series = []
        self.title = str(read(context.table(), SHARED, "name", "dicetower"))
        lock = [("lock", "Unlock" if context.access else "Lock", "")] if context.lock else []
        if lock and len(self.list.rows) == len(_ROWS):  # The new row has to come into view.
            self.list = Rows()
            self.list.fill(list(_ROWS))
        self.list.fill(lock + list(_ROWS))

    def choose(self, value: str) -> Route | None:
        context = self.context
        if value == "lock" and context.lock:
            if context.access:
                return go("gm_code", onward=Route(0))
            context.lock.close()
            return Route(0)
        if value == "type":
            given, real = (
                ({"expr": context.typed}, context.typed_real) if context.typed else ({}, None)
            )
            return go("form", action="roll", subject=SHARED, given=given, real=real)
        return go("find_undo", redoing=value == "redo") if value in ("undo", "redo") else go(value)


SCREEN = Home
