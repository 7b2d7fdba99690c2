"""The campaigns that this handheld holds, and a new one of each game."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roller.draw.canvas import ROWS
from roller.keys import RIGHT
from roller.screens.base import CLOSE, go
from roller.screens.menu import Menu
from roller.store.campaigns import check_name, describe, start
from roller.store.opening import switch
from shared_rules.games.declare import GAMES
from shared_rules.games.story import caption

if TYPE_CHECKING:
    from roller.desk import Desk
    from roller.draw.canvas import Canvas
    from roller.screens.base import Route

_TITLES = {"exp": "EXP", "free": "Free play"}


def _title(game: str) -> str:
    return _TITLES.get(game) or caption(game)


class Campaigns(Menu):
    """With `deleting` it lists only those that can go to make room, and `ok` asks to delete one."""

    def __init__(self, desk: Desk, deleting: bool = False) -> None:
        super().__init__(desk, "Delete which?" if deleting else "Campaigns")
        self._deleting = deleting
        self._started = False

    def enter(self) -> Route | None:
        if self._started:
            return go("party", leave=1)
        had = len(self.list.rows)
        self.refresh()
        if not (had or self._deleting):
            self.list.select(self.desk.shelf.campaign)
        return CLOSE if self._deleting and len(self.list.rows) < had else None

    def refresh(self) -> None:
        desk = self.desk
        rows = [
            (campaign, name, f"▲{waiting}" if waiting else "")
            for name, campaign, waiting in describe(desk.shelf)
            if not (campaign == desk.shelf.campaign and desk.busy())
        ]
        games = () if desk.guard or self._deleting else GAMES
        self.list.fill(rows + [(game, "New: " + _title(game), "") for game in games])

    def press(self, key: str) -> Route | None:
        value = self.list.value()
        if key != RIGHT or not value or self._deleting:
            return super().press(key)
        if value in GAMES:
            return go("keyboard", "Name", "", False, self._named)
        return go("campaign", value, False)

    def _named(self, name: str) -> None:
        check_name(self.desk.shelf, name)
        start(self.desk.shelf, self.list.value(), name)
        self.desk.drop_game()
        self._started = True

    def choose(self, value: str) -> Route | None:
        shelf = self.desk.shelf
        if self._deleting:
            return go("campaign", value, True)
        if value != shelf.campaign:
            if value in GAMES:
                start(shelf, value, _title(value))
            else:
                switch(shelf, value)
            self.desk.drop_game()
        return go("party", leave=1)

    def draw(self, canvas: Canvas) -> None:
        canvas.title(self.title)
        self.list.draw(canvas, 0, ROWS - 1)
        if not self.list.rows:
            canvas.centred("No other campaign" if self._deleting else "Sync with the laptop", 29)
        elif self._deleting:
            canvas.hints("", "▲: not synced", "")
        elif self.list.value() in GAMES:
            canvas.hints("", "ok: start", "name it")
        else:
            canvas.hints("ok: open", "", "delete" if self.desk.guard else "rename, delete")


SCREEN = Campaigns
