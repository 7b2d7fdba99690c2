"""An earlier entry, from the history or about to be undone or redone."""

from __future__ import annotations

from typing import TYPE_CHECKING

from handheld.keys import BACK, LEFT, OK
from handheld.screens.entry_detail import EntryDetail
from handheld.ui.screen import CLOSE, TO_ANCHOR, go
from shared_rules.state.sheets import is_seated, names_of

if TYPE_CHECKING:
    from handheld.storage.campaign_log import Item
    from handheld.ui.canvas import Canvas
    from handheld.ui.context import AppContext
    from handheld.ui.screen import Route


class PastEntry(EntryDetail):
    """Shows an entry. With `asking`, `ok` undoes it, or redoes it if it was undone at opening."""

    def __init__(self, context: AppContext, item: Item, asking: bool) -> None:
        self._asking, self._redoing = asking, item.undone
        table = context.table()
        made = [
            subject
            for subject, field, before, _ in item.effects
            if field == "name" and before is None and is_seated(table, subject)
        ]
        if asking and made and not item.undone:
            self.warning = f"This removes {names_of(table, made)}, and any later changes to them."
        super().__init__(context, item)

    def _changeable(self) -> bool:
        return self.item.entry.can_be_undone() and self.context.offers(
            go("fix_entry", item=self.item)
        )

    def press(self, key: str) -> Route | None:
        item = self.item
        if key == OK and self._asking:
            return go("undo", TO_ANCHOR, item=item, redoing=self._redoing)
        if key in (OK, LEFT) and self._changeable():
            return (
                go("past_entry", 1, item=item, asking=True)
                if item.undone
                else go("fix_entry", item=item)
            )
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
        self.draw_detail(canvas, aside, ("", hint, ""), self._asking)


SCREEN = PastEntry
