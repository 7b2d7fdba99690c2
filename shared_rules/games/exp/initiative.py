"""Initiative: a d20, DEX and level each, highest first. It starts the fight."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.dice.die import Die, Throw
from shared_rules.engine.definitions import Action
from shared_rules.engine.fight import start_fight
from shared_rules.engine.pending_changes import PendingChanges
from shared_rules.engine.result_text import ResultText
from shared_rules.engine.turns import in_order
from shared_rules.errors import Refusal
from shared_rules.games.exp.game import GAME
from shared_rules.state.sheets import name_of, present

if TYPE_CHECKING:
    from shared_rules.engine.play import Params, Rule
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Table

_LARGEST = 999_999_999


def _initiative(table: Table, params: Params) -> Rule:
    able = [each for each in present(table) if GAME.able(table[each])]
    if not able:
        raise Refusal("there is nobody in the scene to take a turn")
    yield ""
    totals: list[int] = []
    for subject in able:
        sheet = table[subject]
        throw = Throw([Die(20, sheet["name"])], "", subject)
        throw.later = len(able) - len(totals) - 1
        (natural,) = yield throw
        totals.append(min(_LARGEST, natural + sheet.get("dex", 0) + sheet.get("level", 0)))
    pending = PendingChanges(table)
    start_fight(pending, GAME)
    for place, subject in enumerate(able):
        pending.set(subject, "initiative", totals[place])
    order = [[each, pending.table[each]["initiative"]] for each in in_order(pending.table, able)]
    return pending.result({"order": order})


def _describe(entry: Entry, table: Table) -> ResultText:
    order = [name_of(table, who) + f" {total}" for who, total in entry.result["order"]]
    return ResultText("Initiative", "Round 1", [", ".join(order), "No criticals on this roll"])


ACTIONS = (Action("initiative", (), _initiative, _describe, repeats=False),)
