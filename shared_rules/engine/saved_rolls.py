"""Notation that a character keeps under a name."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.dice.notation import parse
from shared_rules.engine.definitions import (
    CHARACTER,
    ITEM,
    NOTATION,
    ONCE,
    OWN,
    TEXT,
    Action,
    Param,
)
from shared_rules.engine.items import carried, find, refuse_if_full
from shared_rules.engine.pending_changes import diceless
from shared_rules.engine.result_text import ResultText
from shared_rules.engine.roll_action import ROLL
from shared_rules.errors import Refusal
from shared_rules.state.entry import Entry
from shared_rules.state.sheets import name_of

if TYPE_CHECKING:
    from shared_rules.engine.pending_changes import PendingChanges
    from shared_rules.engine.play import Params, Rule
    from shared_rules.state.sheets import Table


def _expr(table: Table, params: Params) -> str:
    saved = find(table[params["who"]], "rolls", params["name"])
    if "expr" not in saved:
        raise Refusal(saved["name"] + " has no dice: save it again")
    return str(saved["expr"])


def _roll(table: Table, params: Params) -> Rule:
    expr = _expr(table, params)
    yield ""
    result = yield from ROLL.rule(table, {"expr": expr})
    result.facts["expr"] = expr  # The saved roll may be changed later.
    return result


def _describe_roll(entry: Entry, table: Table) -> ResultText:
    params = dict(entry.params, expr=entry.result["expr"])
    return ROLL.describe(Entry(ROLL.name, params, entry.result, entry.dice, []), table)


def _save(pending: PendingChanges, params: Params) -> None:
    who, name = params["who"], params["name"]
    parse(params["expr"])
    for old in pending.table[who].get("rolls", ()):
        if old["name"].lower() == name.lower():
            pending.change("take", who, "rolls", old)
    refuse_if_full(pending.table[who], "rolls")
    pending.change("put", who, "rolls", {"name": name, "expr": params["expr"]})


def _forget(pending: PendingChanges, params: Params) -> None:
    who = params["who"]
    pending.change("take", who, "rolls", find(pending.table[who], "rolls", params["name"]))


def _describe(entry: Entry, table: Table) -> ResultText:
    params = entry.params
    title = name_of(table, entry.actor) + ": " + params["name"]
    if "expr" in params:
        return ResultText(title, "Saved", [params["expr"]])
    return ResultText(title, "Forgotten", [])


_WHO = Param("who", CHARACTER, "Who", required=True)
_SAVED = Param("name", ITEM, "Roll", required=True, when=OWN, offers=carried("rolls"))
_NAME = Param("name", TEXT, "Name", required=True, when=ONCE)
_DICE = Param("expr", NOTATION, "Roll", required=True, when=ONCE)
ACTIONS = (
    Action("named-roll", (_WHO, _SAVED), _roll, _describe_roll, notation=_expr),
    Action("save-roll", (_WHO, _NAME, _DICE), diceless(_save), _describe, dice=False),
    Action("forget-roll", (_WHO, _SAVED), diceless(_forget), _describe, dice=False),
)
