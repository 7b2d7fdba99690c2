"""The GM's private dice, and the gift of a Hero token."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.dice.die import show_face
from shared_rules.games.critical.dice import MAX_DICE, die_of, earn_token
from shared_rules.games.declare import CHOICE, NUMBER, Action, Param
from shared_rules.games.draft import Draft, diceless
from shared_rules.games.play import Throw
from shared_rules.games.story import Story

if TYPE_CHECKING:
    from shared_rules.games.play import Params, Rule
    from shared_rules.table.entry import Entry
    from shared_rules.table.sheets import Table


def _roll(table: Table, params: Params) -> Rule:
    sides = int(params.get("die", "d6")[1:])
    yield ""
    faces = yield Throw([die_of(table, sides)] * params.get("count", 1))
    return Draft(table).result({"total": sum(faces)} if sides == 8 else {})


def _tell_roll(entry: Entry, table: Table) -> Story:
    title = "GM: {} {}".format(entry.params.get("count", 1), entry.params.get("die", "d6").upper())
    return Story(title, "Rolled", [" ".join([show_face(die) for die in entry.dice])])


def _tell_token(entry: Entry, table: Table) -> Story:
    if "flags" in entry.result:
        return Story("Hero token", "Lost", ["A fifth token is lost"])
    return Story("Hero token", "Given", [])


_PARAMS = (
    Param("count", NUMBER, "How many", (1, MAX_DICE), start=1),
    Param("die", CHOICE, "Die", ("d6", "d8"), start="d6"),
)
ACTIONS = (
    Action("gm-roll", _PARAMS, _roll, _tell_roll, secret=True),
    Action("give-token", (), diceless(lambda draft, _: earn_token(draft)), _tell_token, dice=False),
)
