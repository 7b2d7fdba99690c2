"""The task roll: a d100 and a bonus against a target, with its criticals and Otto checks."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.dice.die import Die
from shared_rules.games.declare import CHARACTER, CHOICE, FLAG, LATE, NUMBER, OWN, Action, Param
from shared_rules.games.play import Choice, Result, Throw
from shared_rules.games.story import Story, caption, signed
from shared_rules.table.sheets import name_of

if TYPE_CHECKING:
    from shared_rules.games.play import Params, Rule
    from shared_rules.table.entry import Entry
    from shared_rules.table.sheets import Table

_STORIES = [("good", "A good story"), ("poor", "A poor story")]
_REMARKS = (
    ("critical", "Natural 99+ adds a die"),
    ("critical_fail", "01 fails, and earns EXPS"),
    ("otto", "Otto: the story decided"),
    ("weird_good", "42: success, but weird"),
    ("weird_bad", "42: failure, and weird"),
)


def _task(table: Table, params: Params) -> Rule:
    bonus, needs, otto = params.get("bonus", 0), params["needs"], params.get("otto")
    (natural,) = yield Throw([Die(100)])
    total = natural + bonus
    flags = []
    if natural >= 99:
        flags.append("critical")
        note = f"{natural}: critical! Add a d100"
        (added,) = yield Throw([Die(100, "Added die")], note, "added")
        total += added
    success = total >= needs
    certain, hopeless = 1 + bonus >= needs, 100 + bonus < needs
    if natural == 1 and not (otto and certain):
        success = False
        flags.append("critical_fail")
    if natural == 42:
        if otto and (certain or hopeless):
            story = yield Choice("story", "42: an Otto check! How good is the story?", _STORIES)
            success = story == "good"
            flags.append("otto")
        flags.append("weird_good" if success else "weird_bad")
    facts = {"outcome": "success" if success else "failure", "total": total}
    if flags:
        facts["flags"] = flags
    return Result(facts, [], [])


def _tell(entry: Entry, table: Table) -> Story:
    params, result = entry.params, entry.result
    flags = result.get("flags", ())
    why = str(entry.dice[0][1])
    if "critical" in flags:
        why += f" +{entry.dice[1][1]} d100"
    if params.get("bonus"):
        why += " " + signed(params["bonus"]) + " bonus"
    if " " in why:
        why += " = " + str(result["total"])
    lines = [why + " vs " + str(params["needs"])]
    lines += [remark for flag, remark in _REMARKS if flag in flags]
    verdict = result["outcome"]
    for flag in ("critical_fail", "weird_good", "weird_bad"):
        if flag in flags:
            verdict = flag
    who = name_of(table, entry.actor) + ": " if entry.actor else ""
    return Story(who + "Task " + str(params["needs"]), caption(verdict), lines)


TASK = Action(
    "task",
    (
        Param("who", CHARACTER, "Who"),
        Param("needs", NUMBER, "Needs", (-999, 999), required=True, start=50),
        Param("bonus", NUMBER, "Bonus", (-999, 999), start=0, when=OWN),
        Param("otto", FLAG, "Otto checks"),
        Param("story", CHOICE, "Story", ("good", "poor"), when=LATE),
    ),
    _task,
    _tell,
)
ACTIONS = (TASK,)
