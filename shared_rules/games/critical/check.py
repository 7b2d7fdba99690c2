"""The individual check, which in a fight is any action that a player can think of."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.games.critical.alone import AGAINST, BONUS, HERO, REROLLS, roll, tell
from shared_rules.games.critical.attempt import Attempt
from shared_rules.games.critical.harm import finish
from shared_rules.games.critical.skills import ATTRIBUTES, LEVELS, SKILLS
from shared_rules.games.declare import CALLED, CHARACTER, CHOICE, FLAG, NUMBER, Action, Param
from shared_rules.games.draft import Draft
from shared_rules.games.story import caption

if TYPE_CHECKING:
    from shared_rules.games.play import Params, Rule
    from shared_rules.games.story import Story
    from shared_rules.table.entry import Entry
    from shared_rules.table.sheets import Table


def _check(table: Table, params: Params) -> Rule:
    draft, who = Draft(table), params.get("who", "")
    facts = yield from roll(draft, Attempt(table, who, params), params)
    return finish(draft, who, facts) if who and not params.get("free") else draft.result(facts)


def _tell(entry: Entry, table: Table) -> Story:
    params, result = entry.params, entry.result
    what = caption(params.get("skill") or params.get("attribute") or "check")
    difficulty = params.get("difficulty") or result.get("difficulty", result["needs"])
    gains = ["Any advantage is doubled"] * (result["outcome"] == "critical_success")
    return tell(entry, table, f"{what} {difficulty}", gains)


_PARAMS = (
    Param("who", CHARACTER, "Who", ("pc", "ally"), start=True),
    Param("skill", CHOICE, "Skill", SKILLS, start="athletics", columns=3),
    Param("difficulty", NUMBER, "Difficulty", (1, 20), start=2, follows="target", marks=LEVELS),
    HERO,
    BONUS,
    Param("attribute", CHOICE, "Attribute", ATTRIBUTES, follows="skill"),
    AGAINST,
    Param("free", FLAG, "No action", when=CALLED),
)
CHECK = Action("check", _PARAMS + REROLLS, _check, _tell, odds=True, boost="hero")
ACTIONS = (CHECK,)
