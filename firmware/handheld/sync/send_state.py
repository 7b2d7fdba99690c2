"""The messages that read what is not an entry: the gap, and the table itself."""

from __future__ import annotations

from typing import TYPE_CHECKING

from micropython import const

from handheld.storage.gap import gap_records
from handheld.storage.records import DAMAGED
from handheld.sync.dispatch import Declined, log_of, need
from shared_rules.protocol.packing import pack

if TYPE_CHECKING:
    from handheld.sync.dispatch import Message
    from handheld.sync.session import Session

_REPLY_BYTES = const(500)


def on_gap(session: Session, args: Message) -> Message:
    log, size = log_of(session), 0
    if not log.gap_end or need(args, "end", int) != log.gap_end:
        raise Declined("behind", "more has been folded into the gap")
    records: list[tuple[int, bytes]] = []
    reply: Message = {"records": records}
    for offset, kind, body in gap_records(log, max(0, need(args, "from", int))):
        if size >= _REPLY_BYTES:
            reply["next"] = offset
            break
        if kind == DAMAGED:
            reply["damaged"] = True
            session.store.keep_fault("Part of the gap is damaged. Check the sheets.")
        else:
            records.append((kind, body))
            size += len(body)
    return reply


def on_sheets(session: Session, args: Message) -> Message:
    """Sends the next sheets. `revision` shows whether the table changed between two replies."""
    log, size = session.store.log, 0
    sheets: Message = {}
    for subject in sorted(log.table)[max(0, need(args, "after", int)) :]:
        if size < _REPLY_BYTES:
            sheets[subject] = log.table[subject]
            size += len(pack(sheets[subject]))
    return {"sheets": sheets, "revision": log.revision}
