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


def refuse_if(sheet: Sheet, conditions: tuple[str, ...], what: str) -> None:
    for condition in sheet.get("conditions", ()):
        if condition in conditions:
            raise Refusal("{} cannot {}: {}".format(sheet["name"], what, caption(condition)))


def passes(face: int, score: int) -> bool:
    return face == 1 or (face != 20 and face <= score)


def save_die(sheet: Sheet, ability: str, score: int) -> Die:
    return Die(20, "{}: {} ≤{}".format(sheet["name"], ability.upper(), score))


def explain(face: int, ability: str, score: int) -> str:
    text = "{} {} {} {}".format(face, "≤" if face <= score else ">", ability.upper(), score)
    if passes(face, score) == (face <= score):
        return text
    return text + (", but 1 always passes" if face == 1 else ", but 20 always fails")


def _save(table: Table, params: Params) -> Rule:
    sheet = table[params["who"]]
    refuse_if(sheet, GONE, "save")
    score = sheet.get(params["ability"], 10)
    (face,) = yield Throw([save_die(sheet, params["ability"], score)])
    outcome = "success" if passes(face, score) else "failure"
    return Result({"outcome": outcome, "total": face, "needs": score}, [], [])


def _tell(entry: Entry, table: Table) -> Story:
    ability, result = entry.params["ability"], entry.result
    title = f"{name_of(table, entry.actor)}: {ability.upper()} save"
    why = explain(result["total"], ability, result["needs"])
    return Story(title, caption(result["outcome"]), [why])


SAVE = Action(
    "save",
    "Save",
    (
        Param("who", CHARACTER, "Who", required=True),
        Param("ability", CHOICE, "Ability", ("str", "dex", "cha"), required=True, start="str"),
    ),
    _save,
    _tell,
)
