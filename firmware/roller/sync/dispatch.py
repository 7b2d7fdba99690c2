"""Checks a message and finds its handler. Only `pull`, which comes all the time, stays loaded."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from micropython import const

from roller.store.ledger import FULL
from roller.store.records import DAMAGED, HEARD, OWN
from shared_rules.packing import pack, unpack
from shared_rules.refusal import Refusal
from shared_rules.table.entry import lengthen

if TYPE_CHECKING:
    from typing import Any, TypeAlias

    from roller.board.assembly import Board
    from roller.desk import Desk
    from roller.store.ledger import Ledger

    Message: TypeAlias = dict[str, Any]

_PULL_BYTES = const(1500)
_ENOSPC = const(28)
# Each module, and the verbs that it answers.
_MODULES = (
    "greeting hello faults bye",
    "assigning assign battery",
    "catching wanted thrown",
    "moving open visit",
    "offering gap sheets",
    "settling history settle",
    "staging stage",
)


class Declined(Exception):
    """Its arguments are an error's code and message."""


def need(args: Message, name: str, kind: type) -> Any:
    if type(args.get(name)) is not kind:
        raise Declined("bad", name + " is missing or of the wrong kind")
    return args[name]


def row(items: Any, kinds: tuple[type | None, ...]) -> list[Any]:
    """Checked before it is stored, since what is stored is read again at every boot."""
    fits = type(items) is list and len(items) >= len(kinds)
    for at, kind in enumerate(kinds):
        if not fits or (kind and type(items[at]) is not kind):
            raise Declined("bad", "a list has the wrong shape")
    return list(items[: len(kinds)])


class Sync:
    def __init__(self, desk: Desk, board: Board) -> None:
        self.desk = desk
        self.shelf = desk.shelf
        self.board = board
        self.greeted = False
        self.listening = False  # The laptop has asked for news since it was last told of any.
        self.identity: object = None  # The one that the laptop has been told of.
        self.takes_gaps = self.takes_short = False
        self.visit: Ledger | None = None
        self.staged = 0
        self.staged_bytes = 0

    def handle(self, request: bytes) -> bytes:
        try:
            try:
                verb, args = row(unpack(request), (str, dict))
            except ValueError:
                raise Declined("bad", "not a message")
            known = self.greeted and self.identity is self.shelf.identity
            if verb != "hello" and not known:
                raise Declined("hello", "the handheld has restarted")
            if verb == "pull":
                return pack(self._pull(args))
            homes = [each.split()[0] for each in _MODULES if verb in each.split()[1:]]
            if not homes:
                raise Declined("unknown", "this firmware has no such verb")
            name = "roller.sync." + homes[0]
            __import__(name)
            return pack(getattr(sys.modules[name], "on_" + verb)(self, args) or {})
        except Declined as declined:
            code, message = declined.args
        except Refusal as refusal:
            code, message = "full", str(refusal)
        except Exception as error:
            code, message = "full", FULL
            if not (isinstance(error, OSError) and error.args[0] == _ENOSPC):
                self.shelf.keep_fault(error)
                code, message = "fault", repr(error)
        return pack({"error": code, "message": message})

    def ledger(self) -> Ledger:
        """The open campaign's, unless the laptop has asked for another."""
        ledger = self.shelf.ledger
        if self.visit and self.visit is not ledger.visited:
            raise Declined("hello", "that campaign has changed")
        return self.visit or ledger

    def all_pulled(self, args: Message) -> int:
        """The cursor that the laptop has pulled up to, if nothing has been rolled since."""
        upto: int = need(args, "upto", int)
        if not 0 <= upto <= self.ledger().journal.end:
            raise Declined("bad", "upto is outside the journal")
        if self.ledger().last_own >= upto:
            raise Declined("behind", "there are newer entries")
        return upto

    def _pull(self, args: Message) -> Message:
        ledger = self.ledger()
        start = need(args, "from", int) if "from" in args else ledger.confirmed
        self.listening = True
        entries: list[bytes] = []
        reply: Message = {"entries": entries, "next": ledger.journal.end}
        if ledger.gap_end and start < ledger.gap_end:
            if not self.takes_gaps:
                raise Declined("old", "its log has a gap. Update dicetower to take that in")
            return {"entries": entries, "next": ledger.gap_end, "more": True, "gap": True}
        size, heard = 0, args.get("heard")
        unseen = heard or start <= ledger.last_own
        for cursor, kind, body in ledger.journal.after(start) if unseen else ():
            if kind == OWN or (heard and kind == HEARD):
                if size >= _PULL_BYTES:
                    reply["next"], reply["more"] = cursor, True
                    break
                entries.append(body if self.takes_short else lengthen(body))
                size += len(entries[-1])
            elif kind == DAMAGED:
                reply["damaged"] = True
                self.shelf.keep_fault("Part of the journal is damaged, and may have held a roll.")
        if ledger.waiting > len(entries):
            reply["waiting"] = ledger.waiting
        if self.shelf.faults:
            reply["faults"] = len(self.shelf.faults)
        return reply
