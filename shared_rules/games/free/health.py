"""HP and conditions, which mean whatever the table says they do."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.games.declare import CHARACTER, ITEM, NUMBER, ONCE, TEXT, Action, Param
from shared_rules.games.draft import diceless
from shared_rules.games.fight import end_if_decided
from shared_rules.games.free.game import GAME
from shared_rules.games.items import refuse_if_full
from shared_rules.games.story import Story, label_of
from shared_rules.games.telling import tell_healing
from shared_rules.refusal import Refusal
from shared_rules.table.sheets import name_of, seated

if TYPE_CHECKING:
    from typing import Any

    from shared_rules.games.draft import Draft
    from shared_rules.games.play import Params
    from shared_rules.table.entry import Entry
    from shared_rules.table.sheets import Sheet, Table

_MOST_HP = 99_999
_USUAL = ["prone", "stunned", "poisoned", "hidden", "unconscious"]


def _with_hp(draft: Draft, params: Params) -> Sheet:
    sheet = draft.table[params["who"]]
    if "hp" not in sheet:
        raise Refusal(sheet["name"] + " has no HP on their sheet")
    return sheet


def _damage(draft: Draft, params: Params) -> dict[str, Any]:
    _with_hp(draft, params)
    draft.change("add", params["who"], "hp", -params["amount"], 0, None)
    end_if_decided(draft, GAME)
    return {"damage": params["amount"]}


def _heal(draft: Draft, params: Params) -> dict[str, Any]:
    sheet = _with_hp(draft, params)
    most = max(sheet["hp"], sheet.get("max_hp", _MOST_HP))
    draft.change("add", params["who"], "hp", params["amount"], 0, most)
    return {"amount": draft.table[params["who"]]["hp"] - sheet["hp"]}


def _known(table: Table, params: Params) -> list[str]:
    """Those in use at this table come first."""
    found: list[str] = []
    for marks in [table[each].get("conditions", []) for each in seated(table)] + [_USUAL]:
        found += [mark for mark in marks if mark not in found]
    return found


def _held(table: Table, params: Params) -> list[str]:
    return list(table.get(params.get("who", ""), {}).get("conditions", ()))


def _plain(mark: str) -> bytes:
    """Bytes change the case of ASCII alone, so both interpreters agree."""
    return mark.encode().lower()


def _give(draft: Draft, params: Params) -> None:
    condition = params["condition"]
    held = [mark for mark in _held(draft.table, params) if _plain(mark) == _plain(condition)]
    if not held:
        refuse_if_full(draft.table[params["who"]], "conditions")
    draft.change("put", params["who"], "conditions", held[0] if held else condition)


def _clear(draft: Draft, params: Params) -> None:
    draft.change("take", params["who"], "conditions", params["condition"])


def _tell(entry: Entry, table: Table) -> Story:
    title = name_of(table, entry.actor) + ": " + label_of(entry.action)
    if entry.action == "heal":
        return tell_healing(entry, title, "HP")
    if entry.action == "damage":
        return Story(title, str(entry.params["amount"]) + " damage", [])
    return Story(title, "Given" if entry.action == "give-condition" else "Cleared", [])


_WHO = Param("who", CHARACTER, "Who", required=True)
_AMOUNT = (_WHO, Param("amount", NUMBER, "Amount", (1, 9999), required=True, start=1))
_NEW = Param("condition", TEXT, "Condition", required=True, offers=_known)
_OLD = Param("condition", ITEM, "Condition", required=True, when=ONCE, offers=_held)
ACTIONS = (
    Action("damage", _AMOUNT, diceless(_damage), _tell, dice=False),
    Action("heal", _AMOUNT, diceless(_heal), _tell, dice=False),
    Action("give-condition", (_WHO, _NEW), diceless(_give), _tell, dice=False),
    Action("clear-condition", (_WHO, _OLD), diceless(_clear), _tell, dice=False),
)
