"""The messages that take the handheld, or only the conversation, into another campaign."""

from __future__ import annotations

from typing import TYPE_CHECKING

from handheld.storage.load import campaigns, is_id, open_log
from handheld.storage.switching import switch
from handheld.sync.dispatch import Declined, all_pulled, need

if TYPE_CHECKING:
    from handheld.sync.dispatch import Message
    from handheld.sync.session import Session


def on_open(session: Session, args: Message) -> None:
    if not is_id(need(args, "campaign", str)):
        raise Declined("bad", "not a campaign's id")
    if "upto" in args:
        all_pulled(session, args)
    busy = (
        "a roll is being played" if session.context.unfinished else session.context.screens.busy()
    )
    if busy and session.store.campaign:
        raise Declined("busy", busy)
    switch(session.store, args["campaign"])
    session.greeted = False


def on_visit(session: Session, args: Message) -> Message:
    from handheld.sync.hello import campaign_status

    store, campaign = session.store, need(args, "campaign", str)
    if campaign == store.campaign or campaign not in campaigns():
        raise Declined("bad", "not a closed campaign")
    session.staged = 0
    session.visit = store.log.visited = log = open_log(campaign, False)
    return campaign_status(log)
