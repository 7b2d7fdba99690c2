"""The messages that begin and end a conversation."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roller import MAX_TABLE_BYTES, VERSION
from roller.store.opening import closed_ledgers
from roller.sync.dispatch import row
from shared_rules.link.responder import MAX_REQUEST, PROTOCOL
from shared_rules.table.changes import OPERATIONS_VERSION
from shared_rules.table.entry import CAMPAIGN_LENGTH
from shared_rules.table.sheets import SHARED, VEILED, read

if TYPE_CHECKING:
    from roller.store.ledger import Ledger
    from roller.sync.dispatch import Message, Sync


def on_hello(sync: Sync, args: Message) -> Message:
    oldest, newest = row(args.get("protocol"), (int, int))
    sync.greeted = oldest <= PROTOCOL[1] and newest >= PROTOCOL[0]
    shelf, can = sync.shelf, args.get("can")
    sync.takes_gaps = type(can) is list and "gap" in can
    sync.takes_short = type(can) is list and "short" in can
    sync.staged, sync.identity = 0, shelf.identity
    sync.visit = shelf.ledger.visited = None
    reply = standing(shelf.ledger)
    reply.update(
        {
            "protocol": PROTOCOL,
            "can": ("assign dice gap heard sheets visit" + " radio" * shelf.has_radio).split(),
            "operations": OPERATIONS_VERSION,
            "limits": {"message": MAX_REQUEST, "table": MAX_TABLE_BYTES},
            "firmware": VERSION,
            "board": sync.board.name,
            "chip": shelf.chip,
            "device": shelf.author.device,
            "name": shelf.name(),
            "role": shelf.role(),
            "identity": shelf.identity,
            "campaign": shelf.campaign,
            "closed": [standing(each) for each in closed_ledgers(shelf.ledger)],
        }
    )
    return reply


def standing(ledger: Ledger) -> Message:
    return {
        "campaign": ledger.journal.folder[-CAMPAIGN_LENGTH:],
        "position": ledger.position,
        "hash": ledger.hash,
        "waiting": ledger.waiting,
        "veiled": bool(read(ledger.table, SHARED, VEILED)),
    }


def on_faults(sync: Sync, args: Message) -> Message:
    shelf = sync.shelf
    if args.get("got") in shelf.faults:
        from roller.store.faults import replace

        replace(shelf, [fault for fault in shelf.faults if fault != args["got"]])
    return {"fault": shelf.faults[0]} if shelf.faults else {}


def on_bye(sync: Sync, args: Message) -> None:
    sync.greeted = sync.listening = False
    if sync.shelf.ledger.unsaved_mark:
        sync.shelf.ledger.append(b"")
