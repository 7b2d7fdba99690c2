"""Passing a turn, and calling a fight off."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.engine.definitions import CHARACTER, FLAG, ONCE, Action, Param, load_game
from shared_rules.engine.fight import end_fight, take_turn
from shared_rules.engine.pending_changes import diceless
from shared_rules.engine.result_text import ResultText
from shared_rules.engine.turns import rank, waiting
from shared_rules.errors import Refusal
from shared_rules.state.sheets import SHARED, names_of, read

if TYPE_CHECKING:
    from typing import Any

    from shared_rules.engine.definitions import Game
    from shared_rules.engine.pending_changes import PendingChanges
    from shared_rules.engine.play import Params
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Table


def _fighting(table: Table) -> Game:
    game = load_game(read(table, SHARED, "game", ""))
    if not (game and read(table, SHARED, "round")):
        raise Refusal("there is no fight: initiative starts one")
    return game


def end_turn(pending: PendingChanges, params: Params) -> dict[str, Any]:
    table = pending.table
    game = _fighting(table)
    now, left = waiting(game, table)
    passing = [params["who"]] if "who" in params else left[:1]
    if not passing or passing[0] not in left:
        raise Refusal((names_of(table, passing) or "the round") + " has no turn left to end")
    if params.get("side"):
        passing = [each for each in left if rank(table, each) == rank(table, passing[0])]
    take_turn(pending, game, passing)
    return {"who": passing, "round": now}


def describe_turn(entry: Entry, table: Table) -> ResultText:
    title = "Round {}: {}".format(entry.result["round"], names_of(table, entry.result["who"]))
    return ResultText(title, "Turn ended", [])


def _end_fight(pending: PendingChanges, params: Params) -> dict[str, Any]:
    now = read(pending.table, SHARED, "round")
    end_fight(pending, _fighting(pending.table))
    return {"round": now}


def _describe_fight(entry: Entry, table: Table) -> ResultText:
    return ResultText("Round " + str(entry.result["round"]), "Fight over", [])


TURN_PARAMS = (Param("who", CHARACTER, "Who"), Param("side", FLAG, "Whole side", when=ONCE))
ACTIONS = (
    Action("end-turn", TURN_PARAMS, diceless(end_turn), describe_turn, dice=False),
    Action("end-fight", (), diceless(_end_fight), _describe_fight, dice=False),
)
