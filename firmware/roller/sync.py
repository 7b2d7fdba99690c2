"""Answers the laptop's messages. docs/protocol.md describes each."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roller import VERSION
from roller.store.faults import trace_of
from roller.store.records import DAMAGED, OWN
from shared_rules.link.responder import MAX_REQUEST, PROTOCOL
from shared_rules.packing import pack, unpack
from shared_rules.refusal import Refusal
from shared_rules.table.changes import OPERATIONS_VERSION
from shared_rules.table.entry import CAMPAIGN_LENGTH, unpack_entry

if TYPE_CHECKING:
    from typing import Any, TypeAlias

    from roller.desk import Desk
    from roller.store.faults import Faults

    Message: TypeAlias = dict[str, Any]

MAX_TABLE_BYTES = 5000  # Packed. In memory it takes several times that.
_PULL_BYTES = 1000
_VERBS = ("hello", "open", "pull", "history", "stage", "settle", "faults", "bye")


class _Declined(Exception):
    """Its arguments are an error's code and message."""


def _need(args: Message, name: str, kind: type) -> Any:
    if type(args.get(name)) is not kind:
        raise _Declined("bad", name + " is missing or of the wrong kind")
    return args[name]


def _rows(rows: Any, kinds: tuple[type | None, ...]) -> list[list[Any]]:
    """Checked before they are stored, since what is stored is read again at every boot."""
    for row in rows:
        if type(row) is not list or len(row) < len(kinds):
            raise _Declined("bad", "a row is too short")
        for index, kind in enumerate(kinds):
            if kind and type(row[index]) is not kind:
                raise _Declined("bad", "a row holds the wrong kind of value")
    return [row[: len(kinds)] for row in rows]


class Sync:
    def __init__(self, desk: Desk, faults: Faults, board_name: str) -> None:
        self.listening = False  # The laptop has asked for news since it was last told of any.
        self.greeted = False
        self._desk = desk
        self._shelf = desk.shelf
        self._faults = faults
        self._board_name = board_name
        self._staged = 0
        self._staged_bytes = 0

    def handle(self, request: bytes) -> bytes:
        try:
            verb, args = self._read(request)
            reply = getattr(self, "_on_" + verb)(args)
        except _Declined as declined:
            reply = {"error": declined.args[0], "message": declined.args[1]}
        except Refusal as refusal:
            reply = {"error": "full", "message": str(refusal)}
        except Exception as error:
            self._faults.keep(trace_of(error))
            reply = {"error": "fault", "message": repr(error)}
        return pack(reply)

    def _read(self, request: bytes) -> list[Any]:
        try:
            message = _rows([unpack(request)], (str, dict))[0]
        except ValueError:
            raise _Declined("bad", "not a message")
        if message[0] not in _VERBS:
            raise _Declined("unknown", "this firmware has no such verb")
        if message[0] != "hello" and not self.greeted:
            raise _Declined("hello", "the handheld has restarted")
        return message

    def _on_hello(self, args: Message) -> Message:
        oldest, newest = _rows([args.get("protocol")], (int, int))[0]
        self.greeted = oldest <= PROTOCOL[1] and newest >= PROTOCOL[0]
        self._staged = 0
        shelf, ledger = self._shelf, self._shelf.ledger
        return {
            "protocol": list(PROTOCOL),
            "can": [],
            "operations": OPERATIONS_VERSION,
            "limits": {"message": MAX_REQUEST, "table": MAX_TABLE_BYTES},
            "firmware": VERSION,
            "board": self._board_name,
            "device": shelf.author.device,
            "name": "handheld-" + shelf.author.device,
            "role": "gm",
            "campaign": shelf.campaign,
            "campaigns": shelf.campaigns(),
            "position": ledger.position,
            "hash": ledger.hash,
            "waiting": ledger.waiting,
        }

    def _require_nothing_after(self, upto: int) -> None:
        if not 0 <= upto <= self._shelf.ledger.journal.end:
            raise _Declined("bad", "upto is outside the journal")
        if self._shelf.ledger.last_own >= upto:
            raise _Declined("behind", "there are newer entries")

    def _on_open(self, args: Message) -> Message:
        campaign = _need(args, "campaign", str)
        plain = [char for char in campaign if char < "\x80" and (char.isalpha() or char.isdigit())]
        if not len(plain) == len(campaign) == CAMPAIGN_LENGTH:
            raise _Declined("bad", "not a campaign's id")
        if "upto" in args:
            self._require_nothing_after(_need(args, "upto", int))
        if self._desk.unfinished and self._shelf.campaign:
            raise _Declined("busy", "a roll is being played")
        self._shelf.switch(campaign)
        self.greeted = False
        return {}

    def _on_pull(self, args: Message) -> Message:
        ledger = self._shelf.ledger
        start = _need(args, "from", int) if "from" in args else ledger.confirmed
        self.listening = True
        entries: list[bytes] = []
        reply = {"entries": entries, "next": ledger.journal.end, "faults": len(self._faults.kept)}
        size = 0
        for cursor, kind, body in ledger.journal.after(start) if start <= ledger.last_own else ():
            if kind == OWN:
                if size >= _PULL_BYTES:
                    reply.update({"next": cursor, "more": True})
                    break
                entries.append(body)
                size += len(body)
            elif kind == DAMAGED:
                self._faults.keep("Part of the journal is damaged, and may have held a roll.")
        return reply

    def _on_history(self, args: Message) -> Message:
        items = _rows(_need(args, "items", list), (bytes, list, int))
        for item in items:
            item[1] = _rows(item[1], (str, str, None, None))
            try:
                unpack_entry(item[0])
            except ValueError:
                raise _Declined("bad", "not an entry")
        self._shelf.ledger.hear(items)
        return {}

    def _on_stage(self, args: Message) -> Message:
        sheets, done = _need(args, "sheets", dict), _need(args, "after", int)
        _rows([[sheet] for sheet in sheets.values()], (dict,))
        if done and done != self._staged:
            raise _Declined("bad", "earlier sheets are missing")
        size = len(pack(sheets)) - 1 + (self._staged_bytes if done else 0)
        if size > MAX_TABLE_BYTES:
            raise _Declined("bad", "the table is too large")
        self._staged = 0
        self._shelf.ledger.stage(sheets, not done)
        self._staged, self._staged_bytes = done + len(sheets), size
        return {}

    def _on_settle(self, args: Message) -> Message:
        ledger = self._shelf.ledger
        upto, position = _need(args, "upto", int), _need(args, "position", int)
        digest = _need(args, "hash", bytes)
        if _need(args, "base", int) != ledger.position:
            raise _Declined("hello", "the handheld is at another position")
        self._require_nothing_after(upto)
        staged, self._staged = self._staged, 0
        if "staged" not in args:
            patch = _rows(_need(args, "patch", list), (str, str, None))
            ledger.settle(upto, position, digest, patch)
        elif staged and args["staged"] == staged:
            ledger.adopt(upto, position, digest)
        else:
            raise _Declined("bad", "not all the sheets were staged")
        return {}

    def _on_faults(self, args: Message) -> Message:
        if "got" in args:
            self._faults.forget(args["got"])
        return {"fault": self._faults.kept[0]} if self._faults.kept else {}

    def _on_bye(self, args: Message) -> Message:
        self._shelf.ledger.flush()
        self.greeted = self.listening = False
        return {}
