"""The menu that every `back` ends at."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roller.screens.base import Route, go
from roller.screens.menu import Menu, Rows
from shared_rules.table.sheets import SHARED, read

if TYPE_CHECKING:
    from roller.desk import Desk

_ROWS = (
    ("party", "Party", ""),
    ("quick", "Quick roll", ""),
    ("history", "History", ""),
    ("undo", "Undo last", ""),
    ("redo", "Redo", ""),
    ("type", "Type dice", ""),
    ("campaigns", "Campaigns", ""),
    ("handheld", "Handheld", ""),
)


class Home(Menu):
    anchor = True

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "")
        self.list.fill(list(_ROWS))

    def refresh(self) -> None:
        desk = self.desk
        desk.series = []
        self.title = str(read(desk.table(), SHARED, "name", "dicetower"))
        lock = [("lock", "Unlock" if desk.guard else "Lock", "")] if desk.lock else []
        if lock and len(self.list.rows) == len(_ROWS):  # The new row has to come into view.
            self.list = Rows()
            self.list.fill(list(_ROWS))
        self.list.fill(lock + list(_ROWS))

    def choose(self, value: str) -> Route | None:
        desk = self.desk
        if value == "lock" and desk.lock:
            if desk.guard:
                return go("code", Route(0))
            desk.lock.close()
            return Route(0)
        if value == "type":
            last = ({"expr": desk.typed}, desk.typed_real) if desk.typed else ()
            return go("form", "roll", SHARED, *last)
        return go("last", value == "redo") if value in ("undo", "redo") else go(value)
