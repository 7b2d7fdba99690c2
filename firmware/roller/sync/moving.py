"""The messages that take the handheld, or only the conversation, into another campaign."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roller.store.opening import campaigns, is_id, open_ledger, switch
from roller.sync.dispatch import Declined, need

if TYPE_CHECKING:
    from roller.sync.dispatch import Message, Sync


def on_open(sync: Sync, args: Message) -> None:
    if not is_id(need(args, "campaign", str)):
        raise Declined("bad", "not a campaign's id")
    if "upto" in args:
        sync.all_pulled(args)
    busy = "a roll is being played" if sync.desk.unfinished else sync.desk.busy()
    if busy and sync.shelf.campaign:
        raise Declined("busy", busy)
    switch(sync.shelf, args["campaign"])
    sync.greeted = False


def on_visit(sync: Sync, args: Message) -> Message:
    from roller.sync.greeting import standing

    shelf, campaign = sync.shelf, need(args, "campaign", str)
    if campaign == shelf.campaign or campaign not in campaigns():
        raise Declined("bad", "not a closed campaign")
    sync.staged = 0
    sync.visit = shelf.ledger.visited = ledger = open_ledger(campaign, False)
    return standing(ledger)
