"""Reads a campaign's entries back."""

from __future__ import annotations

from typing import TYPE_CHECKING

from handheld.storage.campaign_log import Item
from handheld.storage.journal import SPAN
from handheld.storage.records import HEARD, OWN, read_some
from shared_rules.protocol.packing import unpack
from shared_rules.state.entry import lengthen, unpack_entry

if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import TypeAlias

    from handheld.storage.campaign_log import CampaignLog
    from handheld.storage.journal import Journal
    from shared_rules.state.changes import Effect

    # By an entry's id, its newest undo or redo: the cursor, whether it is an undo, and whether it
    # is waiting for the laptop.
    UndoStates: TypeAlias = dict[str, tuple[int, bool, bool]]


def backwards(journal: Journal, cursor: int) -> Iterator[tuple[int, bytes, list[Effect] | None]]:
    """Yields the cursor, the packed entry and the effects of each entry before a cursor."""
    for start in reversed(journal.held()):
        for at, kind, body in reversed(journal.records(start) if start < cursor else []):
            if at < cursor and kind in (OWN, HEARD):
                packed, effects = unpack(lengthen(body))[:2]
                yield at, packed, effects
        cursor = min(cursor, start)
    for number in range(cursor // SPAN, journal.first - 1, -1):
        path, starts = journal.path(number), [0]
        records, offset = read_some(path, 0)
        while records and number * SPAN + offset < cursor:
            starts.append(offset)
            records, offset = read_some(path, offset)
        while starts:
            for at, kind, body in reversed(records):
                if number * SPAN + at < cursor and kind in (OWN, HEARD):
                    packed, effects = unpack(lengthen(body))[:2]
                    yield number * SPAN + at, packed, effects
            starts.pop()
            records = read_some(path, starts[-1])[0] if starts else []


def newest_first(log: CampaignLog, before: int, undone: UndoStates) -> Iterator[Item]:
    """Yields the entries before a cursor, except undos and redos.

    Those are gathered in `undone`, which has to hold the ones from the cursor on already.
    """
    for cursor, packed, effects in backwards(log.journal, before):
        item = Item(cursor, unpack_entry(packed), effects or [])
        target = item.entry.target()
        if not target:
            _, item.undone, item.waiting = undone.get(item.entry.id, (0, False, False))
            yield item
        elif target not in undone or undone[target][0] <= cursor:
            waiting = effects is None and cursor >= log.confirmed
            undone[target] = cursor, bool(item.entry.undoes()), waiting
