"""Renames or deletes one campaign."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roller.screens.base import CLOSE, Route, go
from roller.screens.menu import Menu
from roller.store.campaigns import describe, rename
from roller.store.deleting import delete

if TYPE_CHECKING:
    from roller.desk import Desk


class Campaign(Menu):
    """With `deleting` it goes straight to that question. A player's handheld cannot rename."""

    def __init__(self, desk: Desk, campaign: str, deleting: bool) -> None:
        super().__init__(desk, "")
        self._campaign = campaign
        self._deleting = deleting or bool(desk.guard)
        self._done = False
        self._waiting = 0
        self.list.fill([("rename", "Rename", ""), ("delete", "Delete", "")])

    def enter(self) -> Route | None:
        if self._done:
            return CLOSE
        for name, campaign, waiting in describe(self.desk.shelf):
            if campaign == self._campaign:
                self.title, self._waiting = name, waiting
        self._done = self._deleting
        return self.choose("delete") if self._deleting else None

    def choose(self, value: str) -> Route | None:
        if value == "rename":
            return go("keyboard", "Name", self.title, False, self._named)
        cost = "No roll is waiting to be synced."
        if self._waiting:
            cost = f"Rolls and changes not synced: {self._waiting}. They will be lost."
        paragraphs = [cost, "A laptop keeps what it has."]
        title = f"Delete {self.title}?"
        return go("question", title, paragraphs, ["Keep it", "Delete it"], self._delete)

    def _named(self, name: str) -> None:
        rename(self.desk.shelf, self._campaign, name)
        self._done = True

    def _delete(self, agreed: int) -> Route:
        if agreed:
            if self._campaign == self.desk.shelf.campaign:
                self.desk.drop_game()
            delete(self.desk.shelf, self._campaign)
        return Route(2)


SCREEN = Campaign
