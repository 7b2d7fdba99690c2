"""The attribute roll, saves included: a d20, an attribute and the level against a target."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.dice.die import Die, Throw
from shared_rules.engine.definitions import CHOICE, NUMBER, Action, Param
from shared_rules.engine.play import Result
from shared_rules.engine.result_text import ResultText, caption
from shared_rules.errors import Refusal
from shared_rules.games.exp.criticals import BONUS, PLOT, WHO, explain_total, reaching, titled

if TYPE_CHECKING:
    from typing import Any

    from shared_rules.engine.play import Params, Rule
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Table

_ATTRIBUTES = ("awe", "cha", "con", "dex", "int", "mnd", "str", "soc")
_MARKS = (
    ("trivial", 6),
    ("easy", 12),
    ("normal", 18),
    ("hard", 24),
    ("tough", 36),
    ("impossible", 48),
    ("bizarre", 96),
)


def _attribute(table: Table, params: Params) -> Rule:
    total, needs = params.get("bonus", 0), params["needs"]
    facts: dict[str, Any] = {}
    if "who" in params:
        sheet = table[params["who"]]
        if "attribute" not in params:
            raise Refusal("name the attribute that " + sheet["name"] + " rolls")
        facts["bonuses"] = [sheet.get(params["attribute"], 0), sheet.get("level", 0)]
        total += sum(facts["bonuses"])
    (natural,) = yield Throw([Die(20)], fold=reaching(needs - total, (20,)))
    total += natural
    if natural == 20 and params.get("plot"):
        facts["flags"] = ["plot"]
    elif natural == 20:
        facts["flags"] = ["critical"]
        note = "20: critical! Add a d20"
        (added,) = yield Throw([Die(20, "Added die")], note, "added", reaching(needs - total))
        total += added
    facts["outcome"], facts["total"] = "success" if total >= needs else "failure", total
    return Result(facts, [], [])


def _describe(entry: Entry, table: Table) -> ResultText:
    params, result = entry.params, entry.result
    name, needs = caption(params.get("attribute", "attribute")), params["needs"]
    critical = "critical" in result.get("flags", ())
    score, level = result.get("bonuses", (0, 0))
    terms = [(entry.dice[1][1] if critical else 0, "d20"), (score, name), (level, "level")]
    why = explain_total(entry, terms + [(params.get("bonus", 0), "bonus")], needs)
    if critical:
        why.append("Natural 20 adds a die")
    title = f"{name} {needs}" + "".join([" " + word for word, mark in _MARKS if mark == needs])
    return ResultText(titled(entry, table, title), caption(result["outcome"]), why)


ATTRIBUTE = Action(
    "attribute",
    (
        WHO,
        Param("attribute", CHOICE, "Attribute", _ATTRIBUTES, start="dex", columns=4),
        Param("needs", NUMBER, "Needs", (-999, 999), required=True, start=18, marks=_MARKS),
        BONUS,
        PLOT,
    ),
    _attribute,
    _describe,
    odds=True,
)
ACTIONS = (ATTRIBUTE,)
