"""The save: a d20, equal to or under an ability."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.dice.die import Die
from shared_rules.games.declare import CHARACTER, CHOICE, Action, Param
from shared_rules.games.play import Result, Throw
from shared_rules.games.story import Story, caption
from shared_rules.refusal import Refusal
from shared_rules.table.sheets import name_of

if TYPE_CHECKING:
    from shared_rules.games.play import Params, Rule
    from shared_rules.table.entry import Entry
    from shared_rules.table.sheets import Sheet, Table

GONE = ("dead", "wiped_out", "wrecked")
ASSUMED_SCORE = 10


def refuse_if(sheet: Sheet, conditions: tuple[str, ...], what: str) -> None:
    for condition in sheet.get("conditions", ()):
        if condition in conditions:
            raise Refusal("{} cannot {}: {}".format(sheet["name"], what, caption(condition)))


def passes(face: int, score: int) -> bool:
    return face == 1 or (face != 20 and face <= score)


def save_die(sheet: Sheet, ability: str, score: int) -> Die:
    return Die(20, "{}: {} ≤{}".format(sheet["name"], ability.upper(), score))


def explain(face: int, ability: str, score: int) -> str:
    if passes(face, score) != (face <= score):
        return f"natural {face}"
    return "{} {} {} {}".format(face, "≤" if face <= score else ">", ability.upper(), score)


def _save(table: Table, params: Params) -> Rule:
    sheet = table[params["who"]]
    refuse_if(sheet, GONE, "save")
    score = sheet.get(params["ability"], ASSUMED_SCORE)
    (face,) = yield Throw([save_die(sheet, params["ability"], score)])
    outcome = "success" if passes(face, score) else "failure"
    return Result({"outcome": outcome, "total": face, "needs": score}, [], [])


def _tell(entry: Entry, table: Table) -> Story:
    ability, result = entry.params["ability"], entry.result
    title = f"{name_of(table, entry.actor)}: {ability.upper()} save"
    face, score = result["total"], result["needs"]
    why = explain(face, ability, score)
    if passes(face, score) != (face <= score):
        why = "A 1 always passes" if face == 1 else "A 20 always fails"
    return Story(title, caption(result["outcome"]), [why])


SAVE = Action(
    "save",
    (
        Param("who", CHARACTER, "Who", required=True),
        Param("ability", CHOICE, "Ability", ("str", "dex", "cha"), required=True, start="str"),
    ),
    _save,
    _tell,
)
ACTIONS = (SAVE,)
