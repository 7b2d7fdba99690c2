"""The party and its foes. After a roll, the cursor is on the next seat."""

from __future__ import annotations

from typing import TYPE_CHECKING

from micropython import const

from roller.draw.canvas import ROWS, TOP, wrap
from roller.keys import RIGHT
from roller.screens.base import go
from roller.screens.menu import Menu
from shared_rules.games.story import caption
from shared_rules.table.sheets import SHARED, is_foe, seated

if TYPE_CHECKING:
    from roller.desk import Desk
    from roller.draw.canvas import Canvas
    from roller.screens.base import Route

_NO_PARTY = const("No party yet. Plug in a laptop, and run dicetower serve or dicetower sync.")
_NO_RULES = const("This firmware lacks the campaign's game. Update it.")


class Party(Menu):
    anchor = True

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "Party")
        self._last_roll: bytes | None = None

    def enter(self) -> Route | None:
        self.refresh()
        habits = self.desk.shelf.ledger.habits
        last = habits.last()
        if last and habits.rows[0] is not self._last_roll:
            self._last_roll, actor = habits.rows[0], last[0]
            seats = self.desk.seats_after(actor, last[3].get("who")) + [actor]
            self.list.select(seats[0] if actor else SHARED)
        return None

    def refresh(self) -> None:
        table, game = self.desk.table(), self.desk.game
        rows = []
        if game:
            for subject in seated(table):
                sheet = table[subject]
                marks = [mark for mark in sheet.get("conditions", ()) if not game.able(sheet)]
                name = ("·" if is_foe(sheet) else "") + sheet["name"]
                rows.append((subject, name, caption(marks[-1]) if marks else game.brief(sheet)))
            if self.desk.actions_for(SHARED):
                rows.append((SHARED, "Anyone", ""))
        if self.list.value() not in [row[0] for row in rows]:
            self.list.at = 0
        self.list.fill(rows)

    def press(self, key: str) -> Route | None:
        if key == RIGHT and self.list.value():
            return go("sheet", self.list.value())
        return super().press(key)

    def choose(self, value: str) -> Route | None:
        self.list.fill([(value, "", "")])  # The rows take heap, and are made again on return.
        actions = self.desk.actions_for(value)
        if len(actions) == 1:
            return go("form", actions[0], value)
        return go("actions" if actions else "sheet", value)

    def draw(self, canvas: Canvas) -> None:
        table, game = self.desk.table(), self.desk.game
        canvas.title(self.title, game.summary(table.get(SHARED, {})) if game else "")
        if not self.list.rows:
            unknown = game is None and "game" in table.get(SHARED, {})
            canvas.lines(wrap([_NO_RULES if unknown else _NO_PARTY]), TOP + 4)
            return
        self.list.draw(canvas)
        if len(self.list.rows) < ROWS:
            canvas.hints("", "ok: play", "sheet")


SCREEN = Party
