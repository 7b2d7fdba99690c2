"""The action that belongs to no game: rolling notation."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.dice.evaluate import roll
from shared_rules.dice.explain import explain
from shared_rules.engine.definitions import NOTATION, Action, Param
from shared_rules.engine.play import Result
from shared_rules.engine.result_text import ResultText
from shared_rules.state.sheets import name_of

if TYPE_CHECKING:
    from shared_rules.engine.play import Params, Rule
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Table


def _roll(table: Table, params: Params) -> Rule:
    total, dropped = yield from roll(params["expr"])
    return Result({"total": total}, [], dropped)


def _describe(entry: Entry, table: Table) -> ResultText:
    expr, name = entry.params["expr"], entry.params.get("name")
    who = name_of(table, entry.actor) + ": " if entry.actor else ""
    why = [expr if name else "", explain(expr, entry.dice)]
    return ResultText(
        who + (name or expr), str(entry.result["total"]), [line for line in why if line]
    )


ROLL = Action("roll", (Param("expr", NOTATION, "Roll", required=True),), _roll, _describe)
