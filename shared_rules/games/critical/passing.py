"""Passing a turn, which keeps cover and Help but is no way out of Suppressive Fire."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.games.critical.game import GAME
from shared_rules.games.critical.harm import tell_fire, under_fire
from shared_rules.games.declare import Action
from shared_rules.games.draft import diceless
from shared_rules.games.endings import TURN_PARAMS, end_turn, tell_turn
from shared_rules.games.fight import end_if_decided

if TYPE_CHECKING:
    from typing import Any

    from shared_rules.games.draft import Draft
    from shared_rules.games.play import Params
    from shared_rules.games.story import Story
    from shared_rules.table.entry import Entry
    from shared_rules.table.sheets import Table


def _pass(draft: Draft, params: Params) -> dict[str, Any]:
    facts = end_turn(draft, params)
    for who in facts["who"]:
        under_fire(draft, who, facts)
    end_if_decided(draft, GAME)
    return facts


def _tell(entry: Entry, table: Table) -> Story:
    story = tell_turn(entry, table)
    story.why += tell_fire(entry.result)
    return story


ACTIONS = (Action("end-turn", TURN_PARAMS, diceless(_pass), _tell, dice=False),)
