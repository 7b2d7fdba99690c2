"""Reads a campaign's entries back, and takes them back."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roller.store.journal import SPAN
from roller.store.ledger import Item
from roller.store.records import HEARD, OWN, read_some
from shared_rules.packing import unpack
from shared_rules.refusal import Refusal
from shared_rules.table.changes import enact
from shared_rules.table.entry import undo_entry, unpack_entry
from shared_rules.table.sheets import read

if TYPE_CHECKING:
    from collections.abc import Iterator

    from roller.store.journal import Journal
    from roller.store.ledger import Ledger
    from roller.store.records import Record
    from roller.store.shelf import Shelf
    from shared_rules.table.changes import Effect
    from shared_rules.table.sheets import Table


def _backwards(journal: Journal, cursor: int) -> Iterator[Record]:
    for number in range(cursor // SPAN, journal.first - 1, -1):
        path, starts = journal.path(number), [0]
        records, offset = read_some(path, 0)
        while records and number * SPAN + offset < cursor:
            starts.append(offset)
            records, offset = read_some(path, offset)
        while starts:
            for at, kind, body in reversed(records):
                if number * SPAN + at < cursor:
                    yield number * SPAN + at, kind, body
            starts.pop()
            records = read_some(path, starts[-1])[0] if starts else []


def newest_first(ledger: Ledger, before: int, undone: dict[str, bool]) -> Iterator[Item]:
    """The entries before a cursor, except undos.

    Those are gathered in `undone`, which says whether each is waiting for the laptop. It has to
    hold the ones from the cursor on already.
    """
    for cursor, kind, body in _backwards(ledger.journal, before):
        if kind in (OWN, HEARD):
            packed, effects = unpack(body)[:2]
            item = Item(cursor, unpack_entry(packed), effects or [])
            target = item.entry.undoes()
            if target:
                undone[target] = effects is None and cursor >= ledger.confirmed
            else:
                item.undone = item.entry.id in undone
                item.waiting = undone.get(item.entry.id, False)
                yield item


def _way_back(ledger: Ledger, item: Item) -> list[Effect] | None:
    """The effects that would take an entry back, or None if others have built on it."""
    fields = [effect[:2] for effect in item.effects]
    built_on = False
    undone: dict[str, bool] = {}
    for later in newest_first(ledger, ledger.journal.end, undone):
        if later.cursor <= item.cursor:
            break
        if later.waiting or not later.undone:
            built_on = built_on or bool([True for each in later.effects if each[:2] in fields])
    if item.entry.id in undone:
        raise Refusal("that has been undone already")
    back = []
    for subject, field, before, after in item.effects:
        built_on = built_on or read(ledger.table, subject, field) != after
        back.append([subject, field, after, before])
    return None if built_on else back


def table_without(ledger: Ledger, item: Item) -> Table:
    """The table on which an entry is played again, to correct it."""
    back = _way_back(ledger, item)
    if back is None:
        raise Refusal("later changes depend on that roll. Undo those first")
    table = dict(ledger.table)
    enact(table, back)
    return table


def undo(shelf: Shelf, item: Item) -> list[Effect] | None:
    """Returns what that changed, or None if the laptop has to work it out."""
    back = _way_back(shelf.ledger, item)
    shelf.record([(undo_entry(item.entry), back)])
    return back
