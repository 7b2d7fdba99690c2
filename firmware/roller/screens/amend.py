"""Corrects one mistyped face of a logged roll, or undoes the roll."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roller.screens.base import TO_ANCHOR, go
from roller.screens.menu import Menu
from shared_rules.dice.die import ENTERED, SOURCE_MASK, SUMMED, die_name
from shared_rules.games.play import reopen
from shared_rules.games.story import tell_effects

if TYPE_CHECKING:
    from roller.desk import Desk
    from roller.screens.base import Route
    from roller.store.past import Item

_UNDO = -1
_WAITING = "Waiting for the laptop: later changes depend on this one."


def undo(desk: Desk, item: Item) -> Route:
    back = desk.undo(item)
    lines = [_WAITING] if back is None else tell_effects(back, desk.table())
    return go("notice", "Undone", [desk.story(item.entry).title] + lines, leave=TO_ANCHOR)


class Amend(Menu):
    def __init__(self, desk: Desk, item: Item) -> None:
        super().__init__(desk, desk.story(item.entry).title)
        self._item = item
        self._action = desk.action(item.entry.action)
        # A generated die is not a typo, so it cannot be changed.
        rows = [
            (index, f"Change {thrown[1]}", die_name(thrown[0]))
            for index, thrown in enumerate(item.entry.dice if self._action else ())
            if thrown[2] & (SOURCE_MASK | SUMMED) == ENTERED
        ]
        self.list.fill(rows + [(_UNDO, "Undo", "")])

    def choose(self, value: int) -> Route | None:
        if value == _UNDO or self._action is None:
            return undo(self.desk, self._item)
        play = reopen(self._action, self._item.entry)
        return go("rolling", play, True, (self._item, value))


SCREEN = Amend
