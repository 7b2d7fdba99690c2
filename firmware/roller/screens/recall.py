"""An earlier entry, from the history or about to be undone or redone."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roller.keys import BACK, LEFT, OK
from roller.screens.account import Account
from roller.screens.base import CLOSE, TO_ANCHOR, go
from shared_rules.table.sheets import is_seated, names_of

if TYPE_CHECKING:
    from roller.desk import Desk
    from roller.draw.canvas import Canvas
    from roller.screens.base import Route
    from roller.store.ledger import Item


class Recall(Account):
    """With `asking`, `ok` undoes it, or redoes it if it was undone when this opened."""

    def __init__(self, desk: Desk, item: Item, asking: bool) -> None:
        self._asking, self._redoing = asking, item.undone
        table = desk.table()
        made = [x[0] for x in item.effects if x[1:3] == ["name", None] and is_seated(table, x[0])]
        if asking and made and not item.undone:
            self.warning = f"This removes {names_of(table, made)}, and any later changes to them."
        super().__init__(desk, item)

    def _changeable(self) -> bool:
        return self.item.entry.can_be_undone() and self.desk.offers(go("amend", self.item))

    def press(self, key: str) -> Route | None:
        item = self.item
        if key == OK and self._asking:
            return go("undoing", item, self._redoing, leave=TO_ANCHOR)
        if key in (OK, LEFT) and self._changeable():
            return go("recall", item, True, leave=1) if item.undone else go("amend", item)
        self.turn_page(key)
        return CLOSE if key in (OK, BACK) else None

    def draw(self, canvas: Canvas) -> None:
        aside, hint = "", "back: history"
        if self._asking and self._redoing:
            aside, hint = "Redo?", "ok: redo   back: leave"
        elif self._asking:
            aside, hint = "Undo?", "ok: undo   back: keep"
        elif self._changeable():
            hint = "ok: redo" if self.item.undone else "ok: fix or undo"
        self.draw_account(canvas, aside, ("", hint, ""), self._asking)


SCREEN = Recall
