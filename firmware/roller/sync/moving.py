"""The message that takes the handheld into a campaign."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roller.store.opening import is_id, switch
from roller.sync.dispatch import Declined, need

if TYPE_CHECKING:
    from roller.sync.dispatch import Message, Sync


def on_open(sync: Sync, args: Message) -> None:
    if not is_id(need(args, "campaign", str)):
        raise Declined("bad", "not a campaign's id")
    if "upto" in args:
        sync.all_pulled(args)
    if sync.desk.unfinished and sync.shelf.campaign:
        raise Declined("busy", "a roll is being played")
    sync.greeted = False
    switch(sync.shelf, args["campaign"])
