"""Reads a campaign's entries back, and works out what taking one back would do."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roller.store.records import HEARD, OWN
from shared_rules.packing import unpack
from shared_rules.table.entry import unpack_entry
from shared_rules.table.sheets import read

if TYPE_CHECKING:
    from collections.abc import Iterator

    from roller.store.ledger import Ledger
    from shared_rules.table.changes import Effect
    from shared_rules.table.entry import Entry

STANDS = 0
UNDONE = 1
UNDO_WAITING = 2  # Undone, but the table will not show it until the laptop has worked it out.


class Item:
    """An entry in the journal."""

    def __init__(self, cursor: int, entry: Entry, effects: list[Effect], state: int) -> None:
        self.cursor = cursor
        self.entry = entry
        self.effects = effects
        self.state = state

    def can_be_undone(self) -> bool:
        return self.state == STANDS and self.entry.can_be_undone()


def newest_first(ledger: Ledger, before: int, undone: dict[str, int]) -> Iterator[Item]:
    """The entries before a cursor, except undos, which are gathered in `undone`.

    That has to hold the undos from the cursor on.
    """
    for cursor, kind, body in ledger.journal.before(before):
        if kind in (OWN, HEARD):
            packed, effects = unpack(body)[:2]
            entry = unpack_entry(packed)
            target = entry.undoes()
            if target:
                waiting = effects is None and cursor >= ledger.confirmed
                undone[target] = UNDO_WAITING if waiting else UNDONE
            else:
                yield Item(cursor, entry, effects or [], undone.get(entry.id, STANDS))


def look_again(ledger: Ledger, item: Item) -> list[Effect] | None:
    """Brings the item's state up to date, and returns the effects that would take it back.

    None means that other entries have built on it, so only the laptop can tell.
    """
    fields = [effect[:2] for effect in item.effects]
    built_on = False
    undone: dict[str, int] = {}
    for later in newest_first(ledger, ledger.journal.end, undone):
        if later.cursor <= item.cursor:
            break
        if later.state != UNDONE and [True for effect in later.effects if effect[:2] in fields]:
            built_on = True
    item.state = undone.get(item.entry.id, STANDS)
    back = []
    for subject, field, before, after in item.effects:
        built_on = built_on or read(ledger.table, subject, field) != after
        back.append([subject, field, after, before])
    return None if built_on else back
