"""Merges the end of a scene or an episode that was played without seeing all of the log."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from dicetower.merge.late_entries import TURN_ORDER, played_again, without_fight_changes
from shared_rules.games.critical.game import GAME
from shared_rules.state.sheets import SHARED, read

if TYPE_CHECKING:
    from dicetower.merge.concurrent_entries import ConcurrentEntries
    from shared_rules.state.changes import Change
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Table


def ending_changes(entry: Entry, table: Table, concurrent: ConcurrentEntries) -> list[Change]:
    """Returns the changes that the ending still has to make."""
    if _is_closed(entry, table, concurrent):
        return _own_part_of_ending(entry, table, concurrent)
    if not concurrent:
        return entry.changes
    changes = played_again(GAME, entry, table)
    has_new_fight = concurrent.table.fights > concurrent.author.fights
    return without_fight_changes(GAME, changes) if has_new_fight else changes


def _is_closed(entry: Entry, table: Table, concurrent: ConcurrentEntries) -> bool:
    """Whether another device has already ended the scene or episode that this entry ends."""
    shared = table.get(SHARED, {})
    if entry.action == "start-season" and "episode" not in entry.result:
        return bool(shared.get("started") or shared.get("episode", 1) != 1)
    span, depth = ("scene", 2) if entry.action == "end-scene" else ("episode", 1)
    if concurrent.table.periods[:depth] > concurrent.author.periods[:depth]:
        return True
    # The number still tells after a restore, when `seen` does not. A typed one has ended nothing.
    return shared.get(span, 1) > entry.result[span] and not concurrent.claimed((SHARED, span, ""))


def _own_part_of_ending(entry: Entry, table: Table, concurrent: ConcurrentEntries) -> list[Change]:
    """Returns the changes of a repeated ending that concern what its own device had added."""
    kept: list[Change] = []
    gains = concurrent.own_gains
    for change in entry.changes:
        match change:
            case ["take", subject, str(field), item] if item in gains[subject, field]:
                # Taking an item takes all that equal it, so the other devices' are pushed back.
                held = read(table, subject, field)
                count = held.count(item) if isinstance(held, list) else 0
                theirs = count - gains[subject, field].count(item)
                kept += [change] + [["push", subject, field, item]] * theirs
            case ["put", subject, str(field), item]:
                if _name(item) in map(_name, gains[subject, field]):
                    kept.append(change)
            case ["set", subject, str(field), value] if subject in concurrent.own_subjects:
                is_theirs = field in TURN_ORDER or concurrent.changed((subject, field, ""))
                if subject != SHARED and not is_theirs and read(table, subject, field) != value:
                    kept.append(change)
    return kept


def _name(card: Any) -> Any:
    return card.get("name") if isinstance(card, dict) else card
