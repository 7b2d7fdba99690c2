"""Corrects one mistyped face of a logged roll, or undoes the roll."""

from __future__ import annotations

from typing import TYPE_CHECKING

from micropython import const

from roller.screens.base import TO_ANCHOR, go
from roller.screens.menu import Menu
from shared_rules.dice.die import ENTERED, SOURCE_MASK, thrown_name
from shared_rules.games.telling import tell

if TYPE_CHECKING:
    from roller.desk import Desk
    from roller.screens.base import Route
    from roller.store.ledger import Item

_UNDO = const(-1)


class Amend(Menu):
    def __init__(self, desk: Desk, item: Item) -> None:
        self._item = item
        self._action = desk.action(item.entry.action)
        super().__init__(desk, tell(item.entry, self._action, desk.table()).title)
        # A generated die is not a typo, so it cannot be changed.
        rows = [
            (index, f"Change {thrown[1]}", thrown_name(thrown))
            for index, thrown in enumerate(item.entry.dice if self._action else ())
            if thrown[2] & SOURCE_MASK == ENTERED
        ]
        self.list.fill(rows + [(_UNDO, "Undo", "")])

    def choose(self, value: int) -> Route | None:
        if value == _UNDO or self._action is None:
            if [True for effect in self._item.effects if effect[1:3] == ["name", None]]:
                return go("recall", self._item, True, leave=TO_ANCHOR)  # Somebody would go.
            return go("undoing", self._item, leave=TO_ANCHOR)
        return go("correcting", self._action, self._item, value, leave=TO_ANCHOR)


SCREEN = Amend
