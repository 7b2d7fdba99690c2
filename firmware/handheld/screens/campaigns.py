"""The campaigns that this handheld holds, and a new one of each game."""

from __future__ import annotations

from typing import TYPE_CHECKING

from handheld.keys import RIGHT
from handheld.storage.campaigns import check_name, describe, start
from handheld.storage.switching import switch
from handheld.ui.menu import Menu
from handheld.ui.screen import CLOSE, go
from shared_rules.engine.definitions import GAMES, load

if TYPE_CHECKING:
    from handheld.ui.canvas import Canvas
    from handheld.ui.context import AppContext
    from handheld.ui.screen import Route


def _title(game: str) -> str:
    title: str = load("games." + game + ".about").SHORT_TITLE
    return title


class Campaigns(Menu):
    """Opens or starts a campaign. With `deleting`, `ok` asks to delete one, to make room."""

    def __init__(self, context: AppContext, deleting: bool = False) -> None:
        super().__init__(context, "Delete which?" if deleting else "Campaigns")
        self._deleting = deleting

    def enter(self) -> Route | None:
        had = len(self.list.rows)
        self.refresh()
        if not (had or self._deleting):
            self.list.select(self.context.store.campaign)
        return CLOSE if self._deleting and len(self.list.rows) < had else None

    def refresh(self) -> None:
        context = self.context
        rows = [
            (campaign, name, f"▲{waiting}" if waiting else "")
            for name, campaign, waiting in describe(context.store)
            if not (campaign == context.store.campaign and context.screens.busy())
        ]
        games = () if context.access or self._deleting else GAMES
        self.list.fill(rows + [(game, "New: " + _title(game), "") for game in games])

    def press(self, key: str) -> Route | None:
        value = self.list.value()
        if key != RIGHT or not value or self._deleting:
            return super().press(key)
        if value in GAMES:
            return go("keyboard", title="Name")
        return go("campaign_menu", campaign=value)

    def receive(self, value: str) -> Route | None:
        check_name(self.context.store, value)
        start(self.context.store, self.list.value(), value)
        return go("party", leave=1)

    def choose(self, value: str) -> Route | None:
        store = self.context.store
        if self._deleting:
            return go("campaign_menu", campaign=value, deleting=True)
        if value != store.campaign:
            if value in GAMES:
                start(store, value, _title(value))
            else:
                switch(store, value)
        return go("party", leave=1)

    def draw(self, canvas: Canvas) -> None:
        canvas.title(self.title)
        self.list.draw(canvas, 0, canvas.rows - 1)
        if not self.list.rows:
            canvas.centred(
                "No other campaign" if self._deleting else "Sync with the laptop", canvas.line(2)
            )
        elif self._deleting:
            canvas.hints("", "▲: not synced", "")
        elif self.list.value() in GAMES:
            canvas.hints("", "ok: start", "name it")
        else:
            canvas.hints("ok: open", "", "delete" if self.context.access else "rename, delete")


SCREEN = Campaigns
