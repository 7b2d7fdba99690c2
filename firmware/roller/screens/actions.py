"""What one character can roll, with the cursor on what they rolled last."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roller.screens.base import go
from roller.screens.menu import Menu
from shared_rules.table.sheets import name_of

if TYPE_CHECKING:
    from roller.desk import Desk
    from roller.screens.base import Route


class Actions(Menu):
    def __init__(self, desk: Desk, subject: str) -> None:
        super().__init__(desk, name_of(desk.table(), subject) if subject else "Anyone")
        self._subject = subject
        self.list.fill([(action.name, action.label, "") for action in desk.actions_for(subject)])
        # Someone who has not rolled yet is offered what the last player did.
        last = desk.shelf.ledger.habits.last(subject) or desk.shelf.ledger.habits.last()
        self.list.select(last and last[1])

    def choose(self, value: str) -> Route | None:
        return go("form", self.desk.action(value), self._subject)


SCREEN = Actions
