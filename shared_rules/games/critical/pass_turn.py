"""Passing a turn, which keeps cover and Help but is no way out of Suppressive Fire."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.engine.definitions import Action
from shared_rules.engine.fight import end_if_decided
from shared_rules.engine.pending_changes import diceless
from shared_rules.engine.turn_actions import TURN_PARAMS, describe_turn, end_turn
from shared_rules.games.critical.apply_damage import describe_fire, under_fire
from shared_rules.games.critical.game import GAME

if TYPE_CHECKING:
    from typing import Any

    from shared_rules.engine.pending_changes import PendingChanges
    from shared_rules.engine.play import Params
    from shared_rules.engine.result_text import ResultText
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Table


def _pass(pending: PendingChanges, params: Params) -> dict[str, Any]:
    facts = end_turn(pending, params)
    for who in facts["who"]:
        under_fire(pending, who, facts)
    end_if_decided(pending, GAME)
    return facts


def _describe(entry: Entry, table: Table) -> ResultText:
    text = describe_turn(entry, table)
    text.why += describe_fire(entry.result)
    return text


ACTIONS = (Action("end-turn", TURN_PARAMS, diceless(_pass), _describe, dice=False),)
