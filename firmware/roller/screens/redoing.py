"""Finds the newest undo that can be taken back, and shows its entry."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roller.screens.base import Screen, go
from roller.store.redoing import standing_undos, undone_by
from shared_rules.refusal import Refusal

if TYPE_CHECKING:
    from roller.screens.base import Route


class Redoing(Screen):
    passing = True

    def enter(self) -> Route | None:
        desk, ledger = self.desk, self.desk.shelf.ledger
        for undo in standing_undos(ledger, desk.shelf.author.device if desk.guard else ""):
            item = undone_by(ledger, undo)
            route = go("recall", item, True, leave=1)
            if item and desk.offers(route) and not (desk.guard and desk.guard.hides(item)):
                return route
        raise Refusal("there is no undo to take back")


SCREEN = Redoing
