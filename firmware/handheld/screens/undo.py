"""Undoes an entry or redoes it, and says what that changed."""

from __future__ import annotations

from typing import TYPE_CHECKING

from micropython import const

from handheld.screens.notice import Notice
from handheld.storage.undo import undo
from shared_rules.engine.entry_text import describe_effects

if TYPE_CHECKING:
    from handheld.storage.campaign_log import Item
    from handheld.ui.context import AppContext

_WAITING = const("Waiting for the laptop: later changes depend on this one.")


class Undo(Notice):
    def __init__(self, context: AppContext, item: Item, redoing: bool = False) -> None:
        title = context.describe(item.entry).title
        if redoing:
            from handheld.storage.redo import redo

            back = redo(context.store, item, context.store.author.device if context.access else "")
        else:
            back = undo(context.store, item)
        lines = [_WAITING] if back is None else describe_effects(back, context.table())
        super().__init__(context, [title] + lines, "Redone" if redoing else "Undone")


SCREEN = Undo
