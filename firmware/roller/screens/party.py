"""The party and its foes. The cursor is on what is due, whose turn it is, or the next seat."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roller.draw.canvas import ROWS
from roller.keys import LEFT, OK, RIGHT
from roller.screens.base import EVERYONE, go
from roller.screens.menu import Menu
from shared_rules.games.story import label_of
from shared_rules.games.turns import in_order, waiting
from shared_rules.table.sheets import SHARED, is_foe, seated

if TYPE_CHECKING:
    from roller.desk import Desk
    from roller.draw.canvas import Canvas
    from roller.screens.base import Route

DUE = "!"


class Party(Menu):
    anchor = True

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "Party")
        self._seen = -2
        self._due = ""  # Outside a fight, the cursor goes to what is due only once.
        self._left: list[str] = []
        self._up: list[str] = []
        self._round = 0
        self._summary = ""
        self._rows: list[tuple[str, str, str]] = []
        self._state: object = None  # What those were worked out from.
        self.list.describe = self._describe

    def enter(self) -> Route | None:
        desk, ledger = self.desk, self.desk.shelf.ledger
        desk.series = []
        self.refresh()
        if desk.stay:
            desk.stay, self._seen = False, ledger.last_own
        if self._seen != ledger.last_own and self.list.rows:
            self._seen, last = ledger.last_own, ledger.habits.last()
            was_due, self._due = self._due, self.list.rows[0][1]
            if self.list.rows[0][0] == DUE and (self._left or was_due != self._due):
                self.list.at = 0
            elif self._left:
                self.list.select(self._left[0])
            elif last and last[0] and last[2] is not None:
                self.list.select((desk.seats_after(last[0], last[3].get("who")) + last[:1])[0])
            elif last:
                self.list.select(last[0])
        return None

    def foresee(self) -> None:
        """Works out its rows, unless the table is as it was."""
        desk = self.desk
        table, game = desk.table(), desk.game
        state = desk.shelf.campaign, desk.shelf.ledger.revision, not desk.guard, desk.game_name
        if self._state == state:
            return
        self._rows = rows = []
        if game:
            self._round, self._left = waiting(game, table)
            self._up = self._left[:1]
            self.title = f"Round {self._round}" if self._round else "Party"
            self._summary = game.summary(table.get(SHARED, {}))
            due = game.due(table, None)
            if due:
                rows.append((DUE, "Due: " + label_of(due[0]), ""))
            seats = in_order(table, seated(table)) if self._round else seated(table)
            rows += [(subject, "", "") for subject in seats]
            if game.each and len(rows) > 1:
                rows.append((EVERYONE, "Everyone", ""))
            rows.append((SHARED, "Table", ""))
        self._state = state

    def _describe(self, subject: str) -> tuple[str, str, str]:
        sheet, game = self.desk.table()[subject], self.desk.game
        acted = self._round and sheet.get("turn", 0) >= self._round
        mark = "▶" if [subject] == self._up else "✓" if acted else ""
        brief = game.brief(sheet) if game and sheet.get("in_scene", True) else "Away"
        name = "".join((mark, "·" if is_foe(sheet) else "", sheet["name"]))
        return subject, name, "Hidden" if sheet.get("hidden") else brief

    def refresh(self) -> None:
        self.foresee()
        if self.list.rows is not self._rows:
            if self.list.value() not in [row[0] for row in self._rows]:
                self.list.at = 0
            self.list.fill(self._rows)

    def press(self, key: str) -> Route | None:
        subject = self.list.value()
        if key == RIGHT and subject and subject in self.desk.table():
            return go("sheet", subject)
        if key == LEFT and subject in self._left:
            return go("form", "end-turn", subject)
        if key == OK and "game" not in self.desk.table().get(SHARED, {}):
            return go("campaigns", leave=1)
        return super().press(key)

    def choose(self, value: str) -> Route | None:
        game = self.desk.game
        due = game.due(self.desk.table(), None) if game and value == DUE else None
        if due:
            return go("form", due[0], SHARED, due[1])
        return go("actions", value)

    def draw(self, canvas: Canvas) -> None:
        canvas.title(self.title, self._summary)
        if not self.list.rows:
            from roller.screens.advice import advise

            advise(canvas, self.desk)
            return
        self.list.draw(canvas)
        if len(self.list.rows) < ROWS:
            self.hint(canvas)

    def hint(self, canvas: Canvas) -> None:
        sheet = "sheet" if len(self.desk.table()) > 1 else ""
        canvas.hints("◀ pass" if self._left else "", "ok: play", sheet)


SCREEN = Party
