"""The task roll: a d100 and a bonus against a target, with its criticals and Otto checks."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.dice.die import Die, Throw
from shared_rules.engine.definitions import CHOICE, FLAG, LATE, NUMBER, Action, Param
from shared_rules.engine.fight import take_turn
from shared_rules.engine.pending_changes import PendingChanges
from shared_rules.engine.play import Choice
from shared_rules.engine.result_text import ResultText, caption
from shared_rules.engine.turns import waiting
from shared_rules.games.exp.criticals import BONUS, PLOT, WHO, explain_total, reaching, titled
from shared_rules.games.exp.game import GAME

if TYPE_CHECKING:
    from shared_rules.engine.play import Params, Rule
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Table

_SPECIAL = (1, 42, 99, 100)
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
    pending = PendingChanges(table)
    flags = pending.flags
    (natural,) = yield Throw([Die(100)], fold=reaching(needs - bonus, _SPECIAL))
    total = natural + bonus
    success = total >= needs
    certain, hopeless = 1 + bonus >= needs, 100 + bonus < needs
    if params.get("plot") and natural in _SPECIAL:
        flags.append("plot")
    elif natural >= 99:
        flags.append("critical")
        note = f"{natural}: critical! Add a d100"
        (added,) = yield Throw([Die(100, "Added die")], note, "added", reaching(needs - total))
        total += added
        success = total >= needs
    elif natural == 1 and not (otto and certain):
        success = False
        flags.append("critical_fail")
    elif natural == 42:
        if otto and (certain or hopeless):
            story = yield Choice("story", "42: an Otto check! How good is the story?", _STORIES)
            success = story == "good"
            flags.append("otto")
        flags.append("weird_good" if success else "weird_bad")
    outcome = "success" if success else "failure"
    yield outcome
    # One that the referee calls for after their turn must not begin the next round.
    if params.get("who") in waiting(GAME, table)[1]:
        take_turn(pending, GAME, [params["who"]])
    return pending.result({"outcome": outcome, "total": total})


def _describe(entry: Entry, table: Table) -> ResultText:
    params, flags = entry.params, entry.result.get("flags", ())
    added = entry.dice[1][1] if "critical" in flags else 0
    why = explain_total(
        entry, [(added, "d100"), (params.get("bonus", 0), "bonus")], params["needs"]
    )
    why += [remark for flag, remark in _REMARKS if flag in flags]
    verdict = entry.result["outcome"]
    for flag in ("critical_fail", "weird_good", "weird_bad"):
        if flag in flags:
            verdict = flag
    return ResultText(titled(entry, table, "Task " + str(params["needs"])), caption(verdict), why)


TASK = Action(
    "task",
    (
        WHO,
        Param("needs", NUMBER, "Needs", (-999, 999), required=True, start=50),
        BONUS,
        Param("otto", FLAG, "Otto checks"),
        PLOT,
        Param("story", CHOICE, "Story", ("good", "poor"), when=LATE),
    ),
    _task,
    _describe,
    odds=True,
)
ACTIONS = (TASK,)
