"""The individual check, which in a fight is any action that a player can think of."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.engine.definitions import CALLED, CHARACTER, CHOICE, FLAG, NUMBER, Action, Param
from shared_rules.engine.pending_changes import PendingChanges
from shared_rules.engine.result_text import caption
from shared_rules.games.critical.apply_damage import finish
from shared_rules.games.critical.check_attempt import Attempt
from shared_rules.games.critical.single_check import (
    AGAINST,
    BONUS,
    HERO,
    REROLLS,
    describe_check,
    roll,
)
from shared_rules.games.critical.skills import ATTRIBUTES, LEVELS, SKILLS

if TYPE_CHECKING:
    from shared_rules.engine.play import Params, Rule
    from shared_rules.engine.result_text import ResultText
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Table


def _check(table: Table, params: Params) -> Rule:
    pending, who = PendingChanges(table), params.get("who", "")
    facts = yield from roll(pending, Attempt(table, who, params), params)
    return finish(pending, who, facts) if who and not params.get("free") else pending.result(facts)


def _describe(entry: Entry, table: Table) -> ResultText:
    params, result = entry.params, entry.result
    what = caption(params.get("skill") or params.get("attribute") or "check")
    difficulty = params.get("difficulty") or result.get("difficulty", result["needs"])
    gains = ["Any advantage is doubled"] * (result["outcome"] == "critical_success")
    return describe_check(entry, table, f"{what} {difficulty}", gains)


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
CHECK = Action("check", _PARAMS + REROLLS, _check, _describe, odds=True, boost="hero")
ACTIONS = (CHECK,)
