"""Limits an entry to the turn, fight, scene or episode that it was made in.

Its changes do not say which one that was, so the laptop counts how far each device has gone.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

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

_ORDER = ("round", "first", "turn", "initiative")
_CLOSINGS = ("end-scene", "end-episode", "start-season")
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
    if entry.action in _CLOSINGS and _is_closed(entry, table, concurrent):
        return _own_part_of_ending(entry, table, concurrent), []
    if not concurrent:
        return entry.changes, []
    overtaken = concurrent.table.is_in_a_later("fight", concurrent.author)
    if entry.action in _CLOSINGS:
        changes = _played_again(game, entry, table)
        started = concurrent.table.fights > concurrent.author.fights
        return _without_fight_changes(game, changes) if started else changes, []
    if entry.action == "hour-passes":
        return _adjust_hour(entry, table, concurrent)
    if STARTS_A_FIGHT in entry.changes and entry.action != "edit":
        return (
            _adjust_second_initiative(entry, concurrent)
            if overtaken
            else (initiative_changes(table, entry.changes), [])
        )
    is_over = overtaken or not read(table, SHARED, "round")
    if entry.action == "end-fight":
        return [] if is_over else _played_again(game, entry, table), []
    if entry.action == "end-turn" and (is_over or _have_acted(entry, table)):
        return [], []
    if is_over and entry.action != "edit" and any(map(_changes_turn_order, entry.changes)):
        return _without_fight_changes(game, entry.changes) or [_NO_CHANGE], []
    return _unless_undecided(game, entry, table, concurrent)


def initiative_changes(table: Table, changes: list[Change]) -> list[Change]:
    """Returns an initiative's changes, preceded by ones that clear the existing turn order."""
    cleared = [
        ["set", subject, field, None]
        for subject in (SHARED, *seated(table))
        for field in _ORDER
        if field in table[subject]
    ]
    return [change for change in cleared if change not in changes] + changes


def _is_closed(entry: Entry, table: Table, concurrent: ConcurrentEntries) -> bool:
    """Whether another device has already ended the scene or episode that this entry ends."""
    shared = table.get(SHARED, {})
    if entry.action == "start-season" and "episode" not in entry.result:
        return bool(shared.get("started") or shared.get("episode", 1) != 1)
    span = "scene" if entry.action == "end-scene" else "episode"
    if concurrent.table.is_in_a_later(span, concurrent.author):
        return True
    # The number still tells after a restore, when `seen` does not. A typed one has ended nothing.
    return shared.get(span, 1) > entry.result[span] and not concurrent.claimed((SHARED, span, ""))


def _played_again(game: Game, entry: Entry, table: Table) -> list[Change]:
    """Replays an ending, which has no dice, so that it also ends what its author had not seen."""
    action = game.action(entry.action)
    try:
        again = Play(action, entry.params).advance(table) if action else None
    except Refusal:
        again = None
    return again.changes if isinstance(again, Entry) else entry.changes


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
                is_theirs = field in _ORDER or concurrent.changed((subject, field, ""))
                if subject != SHARED and not is_theirs and read(table, subject, field) != value:
                    kept.append(change)
    return kept


def _name(card: Any) -> Any:
    return card.get("name") if isinstance(card, dict) else card


def _adjust_hour(
    entry: Entry, table: Table, concurrent: ConcurrentEntries
) -> tuple[list[Change], list[ConflictRow]]:
    if concurrent.table.hours <= concurrent.author.hours:
        return entry.changes, []
    own, spared = [], []
    for who in entry.result["dead"]:
        if "critical_damage" in concurrent.own_gains.get((who, "conditions"), ()):
            own.append(["put", who, "conditions", "dead"])
        elif who in seated(table) and "dead" not in read(table, who, "conditions", ()):
            spared.append(who)
    other = concurrent.last_milestone(entry.action)
    details = {"what": "spared", "subjects": spared, "others": [other.id] if other else []}
    return own, [ConflictRow(entry.id, LATE, details)] if spared else []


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
    return _field_of(change) in _ORDER


def _field_of(change: Change) -> str | None:
    match change:
        case [_, _, str(field), *_]:
            return field
    return None


def _without_fight_changes(game: Game, changes: list[Change]) -> list[Change]:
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
    fields = [*_ORDER, *game.fleeting.split()]
    kept = [each for each in entry.changes if not _clears(each, fields)]
    return kept, [ConflictRow(entry.id, LATE, {"what": "undecided", "others": []})]


def _clears(change: Change, fields: list[str]) -> bool:
    match change:
        case ["set", _, field, None]:
            return field in fields
    return False
