"""Reads a handheld's entries, gap and table, with a limit on how much it may send."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from dicetower.bridge.hello import Reply, read_reply
from dicetower.bridge.requests import Declined, LinkError
from dicetower.campaign.gaps import Gap
from dicetower.db.integrity import is_effect
from shared_rules.protocol.packing import pack, unpack
from shared_rules.state.entry import lengthen

if TYPE_CHECKING:
    from collections.abc import Iterator

    from dicetower.bridge.requests import Wire
    from shared_rules.state.sheets import Table

_MOST_BYTES = 16 * 2**20  # The largest flash that MicroPython's boards come with.
_MOST_GAP_BYTES = 2**20
_MOST_TABLE_BYTES = 2**16
_LEAST_BYTES = 400  # What a reply with more to come counts for, however little it holds.
_PAST_THE_END = 2**30 - 1
_NOTE, _OWN, _RUN, _NET = 1, 2, 6, 7  # Kinds of record on the handheld's flash.


class Page(NamedTuple):
    """One batch of pulled entries. With a gap, they are those that the gap has kept whole."""

    entries: list[bytes]
    gap: Gap | None
    next: int
    damaged: bool
    faults: int = 0
    waiting: int = 0


class _Pulled(Reply):
    entries: list[bytes]
    next: int
    more: bool = False
    gap: bool = False
    faults: int = 0
    damaged: bool = False
    waiting: int = 0


class _GapPiece(Reply):
    records: list[list[Any]]
    next: int | None = None
    damaged: bool = False


class _Sheets(Reply):
    sheets: dict[str, dict[str, Any]]
    revision: int


class _ByteLimit:
    """Counts the bytes of replies, so that a faulty handheld cannot send without end."""

    def __init__(self, most_bytes: int) -> None:
        self._left = most_bytes

    def spend(self, reply: dict[str, Any]) -> dict[str, Any]:
        self._left -= max(_LEAST_BYTES, len(pack(reply)))
        if self._left < 0:
            raise LinkError("it offers more than a handheld can hold")
        return reply


def pages(wire: Wire, seen: int, where: dict[str, int]) -> Iterator[Page]:
    """Pulls until there is no more.

    `seen` is the handheld's position, and `where` has the first pull's arguments.
    """
    limit = _ByteLimit(_MOST_BYTES)
    while True:
        pulled = read_reply(_Pulled, limit.spend(wire.call("pull", **where)), "log")
        if pulled.more and pulled.next <= where.get("from", -1):
            raise LinkError("it offers the same entries for ever")
        if pulled.gap:
            yield _gap_page(wire, pulled.next, seen, limit)
        else:
            entries = [lengthen(body) for body in pulled.entries]
            yield Page(entries, None, pulled.next, pulled.damaged, pulled.faults, pulled.waiting)
        if not pulled.more:
            return
        where = where | {"from": pulled.next}


def _gap_page(wire: Wire, end: int, seen: int, total_limit: _ByteLimit) -> Page:
    limit, at, damaged = _ByteLimit(_MOST_GAP_BYTES), 0, False
    records: list[list[Any]] = []
    while True:
        reply = total_limit.spend(limit.spend(wire.call("gap", end=end, **{"from": at})))
        piece = read_reply(_GapPiece, reply, "gap")
        records += piece.records
        damaged |= piece.damaged
        if piece.next is None:
            break
        at = piece.next
    try:
        entries = [body for kind, body in records if kind == _OWN and isinstance(body, bytes)]
        return Page(entries, _read_gap(records, seen), end, damaged)
    except (ValueError, TypeError):
        raise LinkError("its gap makes no sense") from None


def _read_gap(records: list[list[Any]], seen: int) -> Gap:
    count, last, runs, effects = 0, "", {}, []
    for kind, body in records:
        match unpack(body):
            case [int(), int(entries), str(newest), *_] if kind == _NOTE:
                count, last = entries, newest
            case [str(run), int(first), int(final)] if kind == _RUN and 0 < first <= final < 2**40:
                runs[run] = first, final
            case effect if kind == _NET and is_effect(effect):
                effects.append(effect)
            case _ if kind in (_NOTE, _RUN, _NET):
                raise ValueError(kind)
    if not (last and 0 < count < 2**40):
        raise ValueError("no note")
    return Gap(count, last, runs, effects, seen)


def read_table(wire: Wire) -> tuple[Table, int]:
    """Returns the open campaign's table, and the cursor up to which that includes the entries."""
    upto = read_reply(_Pulled, wire.call("pull", **{"from": _PAST_THE_END}), "log").next
    limit, revisions = _ByteLimit(_MOST_TABLE_BYTES), set()
    table: Table = {}
    while True:
        piece = read_reply(_Sheets, limit.spend(wire.call("sheets", after=len(table))), "table")
        revisions.add(piece.revision)
        if len(revisions) > 1:
            raise Declined("behind", "the table has changed")
        if not piece.sheets:
            return table, upto
        table |= piece.sheets
