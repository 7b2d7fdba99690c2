"""Works out earlier tables from the journal, to undo an entry or to correct it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from micropython import const

from roller.store.past import backwards, newest_first
from shared_rules.refusal import Refusal
from shared_rules.table.changes import apply, effects_between, enact, revert
from shared_rules.table.entry import undo_entry
from shared_rules.table.roster import refuse_new_namesakes
from shared_rules.table.sheets import read

if TYPE_CHECKING:
    from roller.store.ledger import Item, Ledger
    from roller.store.past import Verdicts
    from roller.store.shelf import Shelf
    from shared_rules.table.changes import Change, Effect
    from shared_rules.table.entry import Entry
    from shared_rules.table.sheets import Table

_BUILT_ON = const("later changes depend on that roll. Undo those first")


def way_back(ledger: Ledger, item: Item) -> list[Effect] | None:
    """The effects that would take an entry or an undo back, or None if others have built on it."""
    fields = [effect[:2] for effect in item.effects]
    built_on = False
    undone: Verdicts = {}
    for later in newest_first(ledger, ledger.journal.end, undone):
        if later.cursor <= item.cursor:
            break
        if later.waiting or not later.undone:
            built_on = built_on or bool([True for each in later.effects if each[:2] in fields])
    if item.entry.id in undone and undone[item.entry.id][1]:
        raise Refusal("that has been undone already")
    back = []
    for subject, field, before, after in item.effects:
        built_on = built_on or read(ledger.table, subject, field) != after
        back.append([subject, field, after, before])
    return None if built_on else back


def undo(shelf: Shelf, item: Item) -> list[Effect] | None:
    """Returns what that changed, or None if the laptop has to work it out."""
    return log_reversal(shelf, undo_entry(item.entry), way_back(shelf.ledger, item))


def log_reversal(shelf: Shelf, entry: Entry, back: list[Effect] | None) -> list[Effect] | None:
    """Logs an undo or a redo with those effects, and returns them."""
    ledger = shelf.ledger
    if back is None and not ledger.position:
        raise Refusal(_BUILT_ON)  # It may never meet a laptop.
    after = dict(ledger.table)
    enact(after, back or [])
    refuse_new_namesakes(ledger.table, after)
    shelf.record([(shelf.sign(entry), back)])
    return back


def table_before(ledger: Ledger, item: Item) -> Table:
    """The table on which an entry was rolled, if it can still be replaced."""
    if way_back(ledger, item) is None:
        raise Refusal(_BUILT_ON)
    table = dict(ledger.table)
    for cursor, _, effects in backwards(ledger.journal, ledger.journal.end):
        if cursor < item.cursor:
            break
        revert(table, effects or [])
    return table


def table_without(ledger: Ledger, item: Item, then: Table, changes: list[Change]) -> Table:
    """Today's table less an entry, if the changes in its place do there what they did `then`."""
    back = way_back(ledger, item)
    table = dict(ledger.table)
    enact(table, back or [])
    if back is None or _effects(table, changes) != _effects(then, changes):
        raise Refusal(_BUILT_ON)
    return table


def _effects(table: Table, changes: list[Change]) -> list[Effect]:
    after = dict(table)
    apply(after, changes)
    return effects_between(table, after)
