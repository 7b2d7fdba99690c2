"""Finds the newest entry that can be undone, or that was undone last, and shows it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roller.screens.base import Screen, go
from roller.store.past import newest_first
from shared_rules.refusal import Refusal

if TYPE_CHECKING:
    from roller.desk import Desk
    from roller.screens.base import Route


class Last(Screen):
    """It is never drawn."""

    passing = True

    def __init__(self, desk: Desk, redoing: bool) -> None:
        super().__init__(desk)
        self._redoing = redoing

    def enter(self) -> Route | None:
        desk, ledger = self.desk, self.desk.shelf.ledger
        if self._redoing:
            return self._undone()
        for item in newest_first(ledger, ledger.journal.end, {}):
            route = go("recall", item, True, leave=1)
            if item.entry.can_be_undone() and not item.undone and desk.offers(route):
                return route
        raise Refusal("there is nothing to undo")

    def _undone(self) -> Route:
        from roller.store.redoing import standing_undos, undone_by

        desk, ledger = self.desk, self.desk.shelf.ledger
        for undo in standing_undos(ledger, desk.shelf.author.device if desk.guard else ""):
            item = undone_by(ledger, undo)
            route = go("recall", item, True, leave=1)
            if item and desk.offers(route) and not (desk.guard and desk.guard.hides(item)):
                return route
        raise Refusal("there is no undo to take back")


SCREEN = Last
