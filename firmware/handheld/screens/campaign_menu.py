"""Renames or deletes one campaign."""

from __future__ import annotations

from typing import TYPE_CHECKING

from handheld.storage.campaigns import describe, rename
from handheld.storage.delete_campaign import delete
from handheld.ui.menu import Menu
from handheld.ui.screen import CLOSE, Route, go

if TYPE_CHECKING:
    from handheld.ui.context import AppContext


class CampaignMenu(Menu):
    """Offers to rename or delete. With `deleting`, or for a player, it asks only about deleting."""

    def __init__(self, context: AppContext, campaign: str, deleting: bool = False) -> None:
        super().__init__(context, "")
        self._campaign = campaign
        self._deleting = deleting or bool(context.access)
        self._done = False
        self._waiting = 0
        self.list.fill([("rename", "Rename", ""), ("delete", "Delete", "")])

    def enter(self) -> Route | None:
        if self._done:
            return CLOSE
        for name, campaign, waiting in describe(self.context.store):
            if campaign == self._campaign:
                self.title, self._waiting = name, waiting
        self._done = self._deleting
        return self.choose("delete") if self._deleting else None

    def choose(self, value: str) -> Route | None:
        if value == "rename":
            return go("keyboard", title="Name", text=self.title)
        cost = "No roll is waiting to be synced."
        if self._waiting:
            cost = f"Rolls and changes not synced: {self._waiting}. They will be lost."
        paragraphs = [cost, "A laptop keeps what it has."]
        title = f"Delete {self.title}?"
        return go("question", title=title, paragraphs=paragraphs, answers=["Keep it", "Delete it"])

    def receive(self, value: str | int) -> Route | None:
        """Takes a new name from the keyboard, or the answer to whether to delete."""
        if isinstance(value, str):
            rename(self.context.store, self._campaign, value)
        elif value:
            delete(self.context.store, self._campaign)
        return CLOSE


SCREEN = CampaignMenu
