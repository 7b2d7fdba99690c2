"""Limits an entry to the turn, fight or longer period that it was made in.

Its changes do not say which one that was, so the laptop counts how far each device has gone.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from dicetower.merge.apply_changes import apply_changes
from dicetower.merge.concurrent_entries import STARTS_A_FIGHT
from dicetower.merge.conflict_rows import LATE, ConflictRow
from shared_rules.engine.play import Play
from shared_rules.errors import Refusal
from shared_rules.state.entry import Entry
from shared_rules.state.sheets import SHARED, is_foe, present, read, seated

if TYPE_CHECKING:
    from dicetower.merge.concurrent_entries import ConcurrentEntries
    from dicetower.merge.validate import ValidatedEntry
    from shared_rules.engine.definitions import Game
    from shared_rules.state.changes import Change
    from shared_rules.state.sheets import Table

TURN_ORDER = ("round", "first", "turn", "initiative")
# An empty list would say that the entry had been counted already, and this one is still a roll.
_NO_CHANGE: Change = ["make", SHARED, {}]


def adjust_late_entry(
    validated: ValidatedEntry, table: Table, concurrent: ConcurrentEntries | None
) -> tuple[list[Change], list[ConflictRow]]:
    """Returns the changes that the entry still has to make, and conflicts about the rest."""
    entry, game = validated.entry, validated.game
    if concurrent is None or game is None or not validated.is_well_formed:
        return entry.changes, []
    if entry.action == "gap" or entry.target():
        return entry.changes, []
    if entry.action in concurrent.hooks.endings:
        return concurrent.hooks.adjust_ending(entry, table, concurrent)
    if not concurrent:
        return entry.changes, []
    overtaken = concurrent.table.is_in_a_later_fight(concurrent.author)
    if STARTS_A_FIGHT in entry.changes and entry.action != "edit":
        return (
            _adjust_second_initiative(entry, concurrent)
            if overtaken
            else (initiative_changes(table, entry.changes), [])
        )
    is_over = overtaken or not read(table, SHARED, "round")
    if entry.action == "end-fight":
        return [] if is_over else played_again(game, entry, table), []
    if entry.action == "end-turn" and (is_over or _have_acted(entry, table)):
        return [], []
    if is_over and entry.action != "edit" and any(map(_changes_turn_order, entry.changes)):
        return without_fight_changes(game, entry.changes) or [_NO_CHANGE], []
    return _unless_undecided(game, entry, table, concurrent)


def initiative_changes(table: Table, changes: list[Change]) -> list[Change]:
    """Returns an initiative's changes, preceded by ones that clear the existing turn order."""
    cleared = [
        ["set", subject, field, None]
        for subject in (SHARED, *seated(table))
        for field in TURN_ORDER
        if field in table[subject]
    ]
    return [change for change in cleared if change not in changes] + changes


def played_again(game: Game, entry: Entry, table: Table) -> list[Change]:
    """Replays an ending, which has no dice, so that it also ends what its author had not seen."""
    action = game.action(entry.action)
    try:
        again = Play(action, entry.params).advance(table) if action else None
    except Refusal:
        again = None
    return again.changes if isinstance(again, Entry) else entry.changes


def _adjust_second_initiative(
    entry: Entry, concurrent: ConcurrentEntries
) -> tuple[list[Change], list[ConflictRow]]:
    """Keeps the turn order that stands, and only charges the roll's costs, such as a token."""
    costs = [[operation, *rest] for operation, *rest in entry.changes if operation != "set"]
    other = concurrent.last_milestone(entry.action)
    if other and _is_same_initiative(entry, other):
        return costs, []
    details = {"what": "initiative", "others": [other.id] if other else []}
    return costs, [ConflictRow(entry.id, LATE, details)]


def _is_same_initiative(entry: Entry, other: Entry) -> bool:
    """Whether one initiative has been entered on two devices."""
    ours, theirs = ((x.action, x.params, x.result, x.changes) for x in (entry, other))
    return entry.action == "initiative" and ours == theirs


def _have_acted(entry: Entry, table: Table) -> bool:
    return all(read(table, who, "turn", 0) >= entry.result["round"] for who in entry.result["who"])


def _changes_turn_order(change: Change) -> bool:
    match change:
        case ["when", _, fields, *_]:
            return bool(fields == ["round"])
    return _field_of(change) in TURN_ORDER


def _field_of(change: Change) -> str | None:
    match change:
        case [_, _, str(field), *_]:
            return field
    return None


def without_fight_changes(game: Game, changes: list[Change]) -> list[Change]:
    fleeting = game.fleeting.split()
    return [
        each for each in changes if not (_changes_turn_order(each) or _field_of(each) in fleeting)
    ]


def _unless_undecided(
    game: Game, entry: Entry, table: Table, concurrent: ConcurrentEntries
) -> tuple[list[Change], list[ConflictRow]]:
    """Keeps the fight going if the entry ended it on its device, but both sides still stand."""
    if {"fight_won", "fight_lost"}.isdisjoint(entry.result.get("flags", ())):
        return entry.changes, []
    after = apply_changes(table, entry.action, entry.changes)
    if len({is_foe(after[each]) for each in present(after) if game.able(after[each])}) < 2:
        return entry.changes, []
    fields = [*TURN_ORDER, *game.fleeting.split()]
    kept = [each for each in entry.changes if not _clears(each, fields)]
    return kept, [ConflictRow(entry.id, LATE, {"what": "undecided", "others": []})]


def _clears(change: Change, fields: list[str]) -> bool:
    match change:
        case ["set", _, field, None]:
            return field in fields
    return False
