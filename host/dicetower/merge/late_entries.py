"""Keeps an entry to the turn, fight, scene or episode that it was made in.

Its changes cannot say which one that was, so the laptop counts how far each side has gone.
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
    from shared_rules.engine.definitions import Game
    from shared_rules.state.changes import Change
    from shared_rules.state.sheets import Table

_ORDER = ("round", "first", "turn", "initiative")
_CLOSINGS = ("end-scene", "end-episode", "start-season")
# An empty list would say that the entry had been counted already, and this one is still a roll.
_NO_CHANGE: Change = ["make", SHARED, {}]


def adjust_late_entry(
    game: Game, entry: Entry, table: Table, concurrent: ConcurrentEntries
) -> tuple[list[Change], list[ConflictRow]]:
    """The changes that the entry still has to make, and what the GM should hear of the rest."""
    if entry.action in _CLOSINGS and _is_closed(entry, table, concurrent):
        return _own_part(entry, table, concurrent), []
    if not concurrent:
        return entry.changes, []
    overtaken = concurrent.table[:3] > concurrent.author[:3]
    if entry.action in _CLOSINGS:
        changes = _played_again(game, entry, table)
        started = concurrent.table.fights > concurrent.author.fights
        return _out_of_the_fight(game, changes) if started else changes, []
    if entry.action == "hour-passes":
        return _hour(entry, table, concurrent)
    if STARTS_A_FIGHT in entry.changes and entry.action != "edit":
        return (
            _second_start(entry, concurrent) if overtaken else (start_on(table, entry.changes), [])
        )
    is_over = overtaken or not read(table, SHARED, "round")
    if entry.action == "end-fight":
        return [] if is_over else _played_again(game, entry, table), []
    if entry.action == "end-turn" and (is_over or _have_acted(entry, table)):
        return [], []
    if is_over and entry.action != "edit" and any(map(_is_of_the_order, entry.changes)):
        return _out_of_the_fight(game, entry.changes) or [_NO_CHANGE], []
    return _unless_undecided(game, entry, table, concurrent)


def start_on(table: Table, changes: list[Change]) -> list[Change]:
    """An initiative's changes, after clearing whatever its author did not know was there."""
    cleared = [
        ["set", subject, field, None]
        for subject in (SHARED, *seated(table))
        for field in _ORDER
        if field in table[subject]
    ]
    return [change for change in cleared if change not in changes] + changes


def _is_closed(entry: Entry, table: Table, concurrent: ConcurrentEntries) -> bool:
    shared = table.get(SHARED, {})
    if entry.action == "start-season" and "episode" not in entry.result:
        return bool(shared.get("started") or shared.get("episode", 1) != 1)
    span, depth = ("scene", 2) if entry.action == "end-scene" else ("episode", 1)
    if concurrent.table[:depth] > concurrent.author[:depth]:
        return True
    # The number still tells after a restore, when `seen` does not. A typed one has ended nothing.
    return shared.get(span, 1) > entry.result[span] and not concurrent.claimed((SHARED, span, ""))


def _played_again(game: Game, entry: Entry, table: Table) -> list[Change]:
    """An ending has no dice, so it can also end what its author did not know of."""
    action = game.action(entry.action)
    try:
        again = Play(action, entry.params).advance(table) if action else None
    except Refusal:
        again = None
    return again.changes if isinstance(again, Entry) else entry.changes


def _own_part(entry: Entry, table: Table, concurrent: ConcurrentEntries) -> list[Change]:
    """What a second ending ends that the first could not: what its own device had brought."""
    kept: list[Change] = []
    for change in entry.changes:
        operation, subject, field, value = change[:4]
        gains = concurrent.own_gains.get((subject, field), [])
        if operation == "take" and value in gains:
            twins = read(table, subject, field, []).count(value) - gains.count(value)
            kept += [change] + [["push", subject, field, value]] * twins
        elif operation == "put" and _name(value) in map(_name, gains):
            kept.append(change)
        elif operation == "set" and subject != SHARED and subject in concurrent.own_subjects:
            is_theirs = field in _ORDER or concurrent.changed((subject, field, ""))
            kept += [] if is_theirs or read(table, subject, field) == value else [change]
    return kept


def _name(card: Any) -> Any:
    return card.get("name") if isinstance(card, dict) else card


def _hour(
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
    details = {"what": "spared", "subjects": spared, "others": concurrent.milestone(entry.action)}
    return own, [ConflictRow(entry.id, LATE, details)] if spared else []


def _second_start(
    entry: Entry, concurrent: ConcurrentEntries
) -> tuple[list[Change], list[ConflictRow]]:
    """The order that stands is kept. What the roll cost, such as a Hero token, is still paid."""
    costs = [change for change in entry.changes if change[0] != "set"]
    details = {"what": "initiative", "others": concurrent.milestone(entry.action)}
    return costs, [ConflictRow(entry.id, LATE, details)]


def _have_acted(entry: Entry, table: Table) -> bool:
    return all(read(table, who, "turn", 0) >= entry.result["round"] for who in entry.result["who"])


def _is_of_the_order(change: Change) -> bool:
    return len(change) > 2 and (change[2] in _ORDER or change[2] == ["round"])


def _out_of_the_fight(game: Game, changes: list[Change]) -> list[Change]:
    fleeting = [[field] for field in game.fleeting.split()]
    return [each for each in changes if not _is_of_the_order(each) and each[2:3] not in fleeting]


def _unless_undecided(
    game: Game, entry: Entry, table: Table, concurrent: ConcurrentEntries
) -> tuple[list[Change], list[ConflictRow]]:
    """A blow that won the fight on its own device does not, while both sides still stand here."""
    if {"fight_won", "fight_lost"}.isdisjoint(entry.result.get("flags", ())):
        return entry.changes, []
    after = apply_changes(table, entry.action, entry.changes)
    if len({is_foe(after[each]) for each in present(after) if game.able(after[each])}) < 2:
        return entry.changes, []
    fields = [*_ORDER, *game.fleeting.split()]
    kept = [each for each in entry.changes if each[3:] != [None] or each[2] not in fields]
    return kept, [ConflictRow(entry.id, LATE, {"what": "undecided", "others": []})]
