"""A PC's attack, with the one weapon in hand or with none."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.engine.definitions import FLAG, OWN, Action, Param
from shared_rules.engine.pending_changes import PendingChanges
from shared_rules.games.critical.apply_damage import finish, soaked, wound
from shared_rules.games.critical.check_attempt import Attempt
from shared_rules.games.critical.single_check import (
    BONUS,
    DIFFICULTY,
    HERO,
    REROLLS,
    TARGET,
    WHO,
    describe_check,
    roll,
)
from shared_rules.state.sheets import name_of, wielded

if TYPE_CHECKING:
    from shared_rules.engine.play import Params, Rule
    from shared_rules.engine.result_text import ResultText
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Table


def _attack(table: Table, params: Params) -> Rule:
    pending, who, target = PendingChanges(table), params["who"], params["target"]
    weapons = [] if params.get("unarmed") else wielded(table[who])
    attempt = Attempt(table, who, params, "combat")
    attempt.add(0, not weapons, "unarmed")
    facts = yield from roll(pending, attempt, params)
    times = {"success": 1, "critical_success": 2}.get(facts["outcome"], 0)
    dealt = times * weapons[0].get("damage", 0) if weapons else min(1, times)
    facts["damage"] = soaked(table[target], dealt)
    if dealt != facts["damage"]:
        facts["amount"] = dealt
    wound(pending, target, facts["damage"])
    return finish(pending, who, facts)


def _describe(entry: Entry, table: Table) -> ResultText:
    result = entry.result
    dealt = "{} damage".format(result["damage"])
    if "amount" in result:
        dealt += ", from {}".format(result["amount"])
    what = "Attack " + name_of(table, entry.params["target"])
    return describe_check(entry, table, what, [dealt] * ("success" in result["outcome"]))


_PARAMS = (WHO, TARGET, HERO, Param("unarmed", FLAG, "Unarmed", when=OWN), BONUS, DIFFICULTY)
ACTIONS = (Action("attack", _PARAMS + REROLLS, _attack, _describe, odds=True, boost="hero"),)
