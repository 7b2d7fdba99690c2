"""Starts a fight, counts its turns and ends it, for the rules of any game. See turns.py."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.engine.turns import rank, waiting
from shared_rules.on_demand import on_demand
from shared_rules.state.sheets import SHARED, is_foe, present, read, seated

if TYPE_CHECKING:
    from shared_rules.engine.definitions import Game
    from shared_rules.engine.pending_changes import PendingChanges
    from shared_rules.state.sheets import Table


@on_demand
def start_fight(pending: PendingChanges, game: Game, foes_first: bool = False) -> None:
    end_fight(pending, game)
    pending.set(SHARED, "round", 1)
    pending.set(SHARED, "first", "npc" if foes_first else None)


@on_demand
def end_fight(pending: PendingChanges, game: Game) -> None:
    fields = ("round first turn initiative " + game.fleeting).split()
    for subject in [SHARED] + seated(pending.table):
        for field in fields:
            pending.set(subject, field, None)


def take_turn(pending: PendingChanges, game: Game, subjects: list[str]) -> None:
    """Uses up their turn, if there is a fight. Call it before the action's own changes.

    Anyone may act early. Acting again is an extra action, unless the last in the order have acted
    since: then the next round has begun.
    """
    table = pending.table
    now, left = waiting(game, table)
    if not now or not subjects:
        return
    if subjects[0] not in left and table[subjects[0]].get("turn", 0) >= now:
        acted = [rank(table, each) for each in seated(table) if table[each].get("turn", 0) >= now]
        last = max(acted + [rank(table, each) for each in left])
        if last in acted and last > rank(table, subjects[0]):
            now += 1
    # Each is raised to this round, so an entry that arrives late turns nothing back.
    if now != read(table, SHARED, "round"):
        pending.change("when", SHARED, ["round"], 1, [["add", "round", 0, now, None]])
    for subject in subjects:
        if table[subject].get("turn", 0) < now:
            pending.change("add", subject, "turn", 0, now, None)


def end_if_decided(pending: PendingChanges, game: Game) -> None:
    """Ends the fight if this action has left one side with nobody standing. Call it last."""
    if read(pending.table, SHARED, "round"):
        before, after = _standing(game, pending.before), _standing(game, pending.table)
        if len(after) < len(before):
            pending.flags.append("fight_won" if False in after else "fight_lost")
            end_fight(pending, game)


def _standing(game: Game, table: Table) -> list[bool]:
    sides = [is_foe(table[each]) for each in present(table) if game.able(table[each])]
    return [side for side in (False, True) if side in sides]
