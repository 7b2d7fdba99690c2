"""HPS and EXPS, in amounts that the referee names."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.engine.definitions import CHARACTER, NUMBER, Action, Param
from shared_rules.engine.entry_text import describe_healing
from shared_rules.engine.pending_changes import diceless
from shared_rules.engine.result_text import ResultText, label_of
from shared_rules.errors import Refusal
from shared_rules.games.exp.apply_damage import MOST_HPS, describe_harm, harm
from shared_rules.state.sheets import name_of

if TYPE_CHECKING:
    from typing import Any

    from shared_rules.engine.pending_changes import PendingChanges
    from shared_rules.engine.play import Params
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Sheet, Table

_LARGEST = 999_999_999


def _with_hps(pending: PendingChanges, params: Params) -> Sheet:
    sheet = pending.table[params["who"]]
    if "hps" not in sheet:
        raise Refusal(sheet["name"] + " has no HPS on their sheet")
    return sheet


def _damage(pending: PendingChanges, params: Params) -> dict[str, Any]:
    _with_hps(pending, params)
    harm(pending, params["who"], params["amount"])
    return {"damage": params["amount"]}


def _heal(pending: PendingChanges, params: Params) -> dict[str, Any]:
    sheet = _with_hps(pending, params)
    most = max(sheet["hps"], sheet.get("hpm", MOST_HPS))
    pending.change("add", params["who"], "hps", params["amount"], None, most)
    return {"amount": pending.table[params["who"]]["hps"] - sheet["hps"]}


def _award(pending: PendingChanges, params: Params) -> None:
    pending.change("add", params["who"], "exps", params["amount"], 0, _LARGEST)


def _describe(entry: Entry, table: Table) -> ResultText:
    title = name_of(table, entry.actor) + ": " + label_of(entry.action)
    if entry.action == "heal":
        return describe_healing(entry, title, "HPS")
    unit = " damage" if entry.action == "damage" else " EXPS"
    return ResultText(
        title, str(entry.params["amount"]) + unit, describe_harm(entry, table, entry.actor)
    )


_WHO = Param("who", CHARACTER, "Who", required=True)
_AMOUNT = (_WHO, Param("amount", NUMBER, "Amount", (1, 9999), required=True, start=1))
_EXPS = Param("amount", NUMBER, "EXPS", (1, 999_999), required=True, start=10)
ACTIONS = (
    Action("damage", _AMOUNT, diceless(_damage), _describe, dice=False),
    Action("heal", _AMOUNT, diceless(_heal), _describe, dice=False),
    Action("award", (_WHO, _EXPS), diceless(_award), _describe, dice=False),
)
