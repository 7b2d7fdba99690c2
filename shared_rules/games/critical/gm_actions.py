"""The GM's private dice, and the gift of a Hero token."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.dice.die import Throw, show_face
from shared_rules.engine.definitions import CHOICE, NUMBER, Action, Param
from shared_rules.engine.pending_changes import PendingChanges, diceless
from shared_rules.engine.result_text import ResultText
from shared_rules.games.critical.dice import MAX_DICE, die_of, earn_token

if TYPE_CHECKING:
    from shared_rules.engine.play import Params, Rule
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Table


def _roll(table: Table, params: Params) -> Rule:
    sides = int(params.get("die", "d6")[1:])
    yield ""
    faces = yield Throw([die_of(table, sides)] * params.get("count", 1))
    return PendingChanges(table).result({"total": sum(faces)} if sides == 8 else {})


def _describe_roll(entry: Entry, table: Table) -> ResultText:
    title = "GM: {} {}".format(entry.params.get("count", 1), entry.params.get("die", "d6").upper())
    return ResultText(title, "Rolled", [" ".join([show_face(die) for die in entry.dice])])


def _describe_token(entry: Entry, table: Table) -> ResultText:
    if "flags" in entry.result:
        return ResultText("Hero token", "Lost", ["A fifth token is lost"])
    return ResultText("Hero token", "Given", [])


_PARAMS = (
    Param("count", NUMBER, "How many", (1, MAX_DICE), start=1),
    Param("die", CHOICE, "Die", ("d6", "d8"), start="d6"),
)
ACTIONS = (
    Action("gm-roll", _PARAMS, _roll, _describe_roll, secret=True),
    Action(
        "give-token",
        (),
        diceless(lambda pending, _: earn_token(pending)),
        _describe_token,
        dice=False,
    ),
)
