"""Undoes an entry or redoes it, and says what that changed."""

from __future__ import annotations

from typing import TYPE_CHECKING

from micropython import const

from roller.screens.notice import Notice
from roller.store.rewinding import undo
from shared_rules.games.telling import tell, tell_effects

if TYPE_CHECKING:
    from roller.desk import Desk
    from roller.store.ledger import Item

_WAITING = const("Waiting for the laptop: later changes depend on this one.")


class Undoing(Notice):
    def __init__(self, desk: Desk, item: Item, redoing: bool = False) -> None:
        title = tell(item.entry, desk.action(item.entry.action), desk.table()).title
        if redoing:
            from roller.store.redoing import redo

            back = redo(desk.shelf, item, desk.shelf.author.device if desk.guard else "")
        else:
            back = undo(desk.shelf, item)
        lines = [_WAITING] if back is None else tell_effects(back, desk.table())
        super().__init__(desk, "Redone" if redoing else "Undone", [title] + lines)


SCREEN = Undoing
