"""Getting into and out of vehicles and structures, and repairing them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.engine.definitions import CHARACTER, FLAG, ONCE, Action, Param
from shared_rules.engine.items import refuse_if_full
from shared_rules.engine.pending_changes import diceless
from shared_rules.engine.result_text import ResultText
from shared_rules.errors import Refusal
from shared_rules.games.bastionland.common import apply_bulky, refuse_if, with_remarks
from shared_rules.games.bastionland.game import GONE, has, is_thing
from shared_rules.state.sheets import name_of, names_of, present, seated

if TYPE_CHECKING:
    from shared_rules.engine.pending_changes import PendingChanges
    from shared_rules.engine.play import Params
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Sheet, Table


def _thing(pending: PendingChanges, subject: str) -> Sheet:
    sheet = pending.table[subject]
    if not is_thing(sheet):
        raise Refusal(sheet["name"] + " is not a vehicle or a structure")
    return sheet


def _step_out(pending: PendingChanges, who: str) -> bool:
    places = [x for x in seated(pending.table) if who in pending.table[x].get("occupants", ())]
    for place in places:
        pending.change("take", place, "occupants", who)
    apply_bulky(pending, who)
    return bool(places)


def _board(pending: PendingChanges, params: Params) -> None:
    target = params["target"]
    refuse_if(_thing(pending, target), GONE, "be boarded")
    for who in params["who"]:
        if who == target or pending.table[who].get("kind") == "structure":
            raise Refusal(name_of(pending.table, who) + " cannot go inside that")
        _step_out(pending, who)
        refuse_if_full(pending.table[target], "occupants")
        pending.change("put", target, "occupants", who)


def _leave(pending: PendingChanges, params: Params) -> None:
    for who in params["who"]:
        if not _step_out(pending, who):
            raise Refusal(name_of(pending.table, who) + " is not inside anything")


def _repair(pending: PendingChanges, params: Params) -> None:
    who = params["who"]
    sheet = _thing(pending, who)
    most = sheet.get("max_hp", 0)
    if has(sheet, ("wrecked",)):
        if not params.get("specialist"):
            raise Refusal(sheet["name"] + " is wrecked: only a specialist can repair it")
        pending.change("take", who, "conditions", "wrecked")
    elif sheet.get("hp", 0) >= most:
        raise Refusal(sheet["name"] + " needs no repair")
    pending.change("add", who, "hp", 0, most, None)


def _describe(entry: Entry, table: Table) -> ResultText:
    params = entry.params
    if entry.action == "repair":
        why = "By a Specialist" if params.get("specialist") else "Minor repairs"
        return ResultText(name_of(table, entry.actor), "Repaired", [why])
    title = names_of(table, params["who"])
    if "target" in params:
        return with_remarks(entry, title + " → " + name_of(table, params["target"]), "Inside", [])
    return with_remarks(entry, title, "Outside", [])


def _things(table: Table, params: Params) -> list[str]:
    return [each for each in present(table) if is_thing(table[each])]


_WHO = Param("who", CHARACTER, "Who", required=True, many=True)
_BOARD = (_WHO, Param("target", CHARACTER, "Into", required=True, offers=_things))
_REPAIR = (
    Param("who", CHARACTER, "What", required=True, offers=_things),
    Param("specialist", FLAG, "Specialist", when=ONCE),
)
ACTIONS = (
    Action("board", _BOARD, diceless(_board), _describe, dice=False),
    Action("leave", (_WHO,), diceless(_leave), _describe, dice=False),
    Action("repair", _REPAIR, diceless(_repair), _describe, dice=False),
)
