"""The save, a d20 equal to or under an ability; the Reaction save; and the Luck roll."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.dice.die import Die, Throw
from shared_rules.engine.definitions import CHARACTER, CHOICE, NUMBER, ONCE, Action, Param
from shared_rules.engine.pending_changes import PendingChanges
from shared_rules.engine.play import Result
from shared_rules.engine.result_text import ResultText, caption
from shared_rules.errors import Refusal
from shared_rules.games.bastionland.common import (
    apply_bulky,
    explain,
    passes,
    refuse_if,
    save_throw,
    with_remarks,
)
from shared_rules.games.bastionland.game import ABILITIES, ASSUMED_SCORE, GONE
from shared_rules.state.sheets import name_of

if TYPE_CHECKING:
    from shared_rules.engine.play import Params, Rule
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Table


def _save(table: Table, params: Params) -> Rule:
    pending, ability = PendingChanges(table), params.get("ability", "")
    sheet = {"name": "Save"}
    if "who" in params:
        sheet = table[params["who"]]
        refuse_if(sheet, GONE, "save")
        if sheet.get("hp"):
            apply_bulky(pending, params["who"])
    if not ("score" in params or (ability and "who" in params)):
        raise Refusal(
            "save needs " + ("who=NAME" if ability else "ability=str|dex|cha") + ", or a score"
        )
    score = params.get("score", sheet.get(ability, ASSUMED_SCORE))
    (face,) = yield save_throw(sheet["name"], ability or "d20", score)
    outcome = "success" if passes(face, score) else "failure"
    return pending.result({"outcome": outcome, "total": face, "needs": score})


def _describe(entry: Entry, table: Table) -> ResultText:
    ability, result = entry.params.get("ability", ""), entry.result
    title, verdict = ability.upper() + " save" if ability else "Save", caption(result["outcome"])
    if entry.action == "reaction":
        ability, title = "cha", "Reaction"
        verdict = "Not negative" if result["outcome"] == "success" else "Negative"
    face, score = result["total"], result["needs"]
    why = explain(face, ability, score).replace("  ", " ")
    if passes(face, score) != (face <= score):
        why = "A 1 always passes" if face == 1 else "A 20 always fails"
    who = name_of(table, entry.actor) + ": " if entry.actor else ""
    return with_remarks(entry, who + title, verdict, [why])


def _luck_outcome(face: int) -> str:
    return "crisis" if face == 1 else "warning" if face < 4 else "as_expected"


def _luck(table: Table, params: Params) -> Rule:
    (face,) = yield Throw([Die(6, "Luck")], fold=lambda _, at, face: _luck_outcome(face))
    return Result({"outcome": _luck_outcome(face), "total": face}, [], [])


def _describe_luck(entry: Entry, table: Table) -> ResultText:
    why = [str(entry.result["total"]) + " on the d6"]
    return ResultText("Luck", caption(entry.result["outcome"]), why)


SAVE = Action(
    "save",
    (
        Param("who", CHARACTER, "Who", start=True),
        Param("ability", CHOICE, "Ability", ABILITIES, start="str"),
        Param("score", NUMBER, "Score", (1, 20), start=10, when=ONCE, follows="who"),
    ),
    _save,
    _describe,
    odds=True,
)
ACTIONS = (
    SAVE,
    Action(
        "reaction",
        (Param("who", CHARACTER, "Who", required=True),),
        lambda table, params: _save(table, dict(params, ability="cha")),
        _describe,
        odds=True,
    ),
    Action("luck", (), _luck, _describe_luck),
)
