"""HP and conditions, which mean whatever the table says they do."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.engine.definitions import CHARACTER, ITEM, NUMBER, ONCE, TEXT, Action, Param
from shared_rules.engine.entry_text import describe_healing
from shared_rules.engine.fight import end_if_decided
from shared_rules.engine.items import refuse_if_full
from shared_rules.engine.pending_changes import diceless
from shared_rules.engine.result_text import ResultText, label_of
from shared_rules.errors import Refusal
from shared_rules.games.free.game import GAME
from shared_rules.state.sheets import name_of, seated

if TYPE_CHECKING:
    from typing import Any

    from shared_rules.engine.pending_changes import PendingChanges
    from shared_rules.engine.play import Params
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Sheet, Table

_MOST_HP = 99_999
_USUAL = ["prone", "stunned", "poisoned", "hidden", "unconscious"]


def _with_hp(pending: PendingChanges, params: Params) -> Sheet:
    sheet = pending.table[params["who"]]
    if "hp" not in sheet:
        raise Refusal(sheet["name"] + " has no HP on their sheet")
    return sheet


def _damage(pending: PendingChanges, params: Params) -> dict[str, Any]:
    _with_hp(pending, params)
    pending.change("add", params["who"], "hp", -params["amount"], 0, None)
    end_if_decided(pending, GAME)
    return {"damage": params["amount"]}


def _heal(pending: PendingChanges, params: Params) -> dict[str, Any]:
    sheet = _with_hp(pending, params)
    most = max(sheet["hp"], sheet.get("max_hp", _MOST_HP))
    pending.change("add", params["who"], "hp", params["amount"], 0, most)
    return {"amount": pending.table[params["who"]]["hp"] - sheet["hp"]}


def _known(table: Table, params: Params) -> list[str]:
    """Lists conditions to suggest, with those in use at this table first."""
    found: list[str] = []
    for marks in [table[each].get("conditions", []) for each in seated(table)] + [_USUAL]:
        found += [mark for mark in marks if mark not in found]
    return found


def _held(table: Table, params: Params) -> list[str]:
    return list(table.get(params.get("who", ""), {}).get("conditions", ()))


def _plain(mark: str) -> bytes:
    """Lowers a condition's case as bytes, on which both interpreters change only ASCII."""
    return mark.encode().lower()


def _give(pending: PendingChanges, params: Params) -> None:
    condition = params["condition"]
    held = [mark for mark in _held(pending.table, params) if _plain(mark) == _plain(condition)]
    if not held:
        refuse_if_full(pending.table[params["who"]], "conditions")
    pending.change("put", params["who"], "conditions", held[0] if held else condition)


def _clear(pending: PendingChanges, params: Params) -> None:
    pending.change("take", params["who"], "conditions", params["condition"])


def _describe(entry: Entry, table: Table) -> ResultText:
    title = name_of(table, entry.actor) + ": " + label_of(entry.action)
    if entry.action == "heal":
        return describe_healing(entry, title, "HP")
    if entry.action == "damage":
        return ResultText(title, str(entry.params["amount"]) + " damage", [])
    return ResultText(title, "Given" if entry.action == "give-condition" else "Cleared", [])


_WHO = Param("who", CHARACTER, "Who", required=True)
_AMOUNT = (_WHO, Param("amount", NUMBER, "Amount", (1, 9999), required=True, start=1))
_NEW = Param("condition", TEXT, "Condition", required=True, offers=_known)
_OLD = Param("condition", ITEM, "Condition", required=True, when=ONCE, offers=_held)
ACTIONS = (
    Action("damage", _AMOUNT, diceless(_damage), _describe, dice=False),
    Action("heal", _AMOUNT, diceless(_heal), _describe, dice=False),
    Action("give-condition", (_WHO, _NEW), diceless(_give), _describe, dice=False),
    Action("clear-condition", (_WHO, _OLD), diceless(_clear), _describe, dice=False),
)
