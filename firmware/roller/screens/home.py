"""The menu that every `back` ends at."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roller import VERSION
from roller.screens.base import go
from roller.screens.menu import Menu
from shared_rules.refusal import Refusal
from shared_rules.table.sheets import SHARED, read

if TYPE_CHECKING:
    from roller.desk import Desk
    from roller.screens.base import Route

_ROWS = (
    ("party", "Party", ""),
    ("quick", "Quick roll", ""),
    ("history", "History", ""),
    ("undo", "Undo last", ""),
    ("type", "Type dice", ""),
    ("campaigns", "Campaigns", ""),
    ("about", "About", ""),
)


class Home(Menu):
    anchor = True

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "")
        self.list.fill(list(_ROWS))

    def refresh(self) -> None:
        self.desk.series = []
        self.title = str(read(self.desk.table(), SHARED, "name", "dicetower"))

    def choose(self, value: str) -> Route | None:
        shelf = self.desk.shelf
        ledger = shelf.ledger
        if value == "about":
            waiting = f"Waiting for the laptop: {ledger.waiting}"
            name = "handheld-" + shelf.author.device
            return go("notice", "dicetower", [name, "Firmware " + VERSION, waiting])
        if value == "type":
            last = ({"expr": self.desk.typed}, self.desk.typed_real) if self.desk.typed else ()
            return go("form", "roll", SHARED, *last)
        if value != "undo":
            return go(value)
        from roller.store.past import newest_first

        for item in newest_first(ledger, ledger.journal.end, {}):
            if item.entry.can_be_undone() and not item.undone:
                return go("recall", item, True)
        raise Refusal("there is nothing to undo")
