"""The party on a player's handheld: its own characters on top, and the others to read."""

from __future__ import annotations

from typing import TYPE_CHECKING

from handheld.keys import OK
from handheld.screens.party import DUE, Party
from handheld.ui.screen import go
from shared_rules.state.sheets import SHARED, seated

if TYPE_CHECKING:
    from handheld.ui.canvas import Canvas
    from handheld.ui.screen import Route


class PlayerParty(Party):
    def _plays(self) -> bool:
        return self.list.value() == DUE or bool(self.context.mine([self.list.value()]))

    def _move_cursor(self) -> None:
        seen = self._seen
        super()._move_cursor()
        if seen != self._seen and not self._plays():
            self.list.at = 0

    def _fill(self) -> None:
        context, table, was_on = self.context, self.context.table(), self.list.value()
        super()._fill()
        self._left = context.mine(self._left)
        seats = seated(table)
        first = context.mine(seats)
        game = context.game()
        due = game.due(table, None) if game and first else None
        if due and context.offers(go("form", action=due[0], subject=SHARED, given=due[1])):
            first.append(DUE)
        rows = [row for row in self.list.rows if row[0] in first]
        rows += [row for row in self.list.rows if first and row[0] in seats and row not in rows]
        self.list.rows, self.list.at = rows, 0
        self.list.select(was_on)

    def press(self, key: str) -> Route | None:
        if key == OK and not self.list.rows:
            return go("campaigns", leave=1)
        return super().press(key)

    def choose(self, value: str) -> Route | None:
        return super().choose(value) if self._plays() else go("sheet", subject=value)

    def hint(self, canvas: Canvas) -> None:
        if self._plays():
            super().hint(canvas)
        else:
            canvas.hints("", "", "sheet")


SCREEN = PlayerParty
