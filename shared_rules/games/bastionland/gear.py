"""Weapons and items: which are in hand, how Bulky they are, and an Oddity's uses."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.engine.definitions import (
    CHARACTER,
    CHOICE,
    FLAG,
    ITEM,
    NUMBER,
    ONCE,
    OWN,
    TEXT,
    Action,
    Param,
)
from shared_rules.engine.items import carried, find, refuse_if_full
from shared_rules.engine.pending_changes import diceless
from shared_rules.errors import Refusal
from shared_rules.games.bastionland.common import act, apply_bulky, refuse_if, with_remarks
from shared_rules.games.bastionland.game import DAMAGE_DICE, DISABLING, GONE, overloaded
from shared_rules.state.sheets import name_of

if TYPE_CHECKING:
    from typing import Any

    from shared_rules.engine.pending_changes import PendingChanges
    from shared_rules.engine.play import Params
    from shared_rules.engine.result_text import ResultText
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Table

_ITEMS, _WEAPONS = carried("items"), carried("weapons")
_VERDICTS = {"wield": "In hand", "carry": "Carried", "drop": "Dropped", "recharge": "Recharged"}


def _wield(pending: PendingChanges, params: Params) -> None:
    who, names = params["who"], list(params["weapon"])
    sheet = pending.table[who]
    refuse_if(sheet, GONE, "wield anything")
    if not 0 < len(names) < 3:
        raise Refusal("wield takes one weapon or two")
    weapons = [dict(item) for item in sheet.get("weapons", ())]
    for item in weapons:
        item.pop("wielded", None)
        if item["name"] in names:
            names.remove(item["name"])
            item["wielded"] = True
    if names:
        raise Refusal(sheet["name"] + " does not have another " + names[0])
    apply_bulky(pending, who)
    pending.set(who, "weapons", weapons)


def _carry(pending: PendingChanges, params: Params) -> None:
    who, weapon = params["who"], "damage" in params
    refuse_if(pending.table[who], GONE, "carry anything")
    if weapon and params.get("uses"):
        raise Refusal("a weapon has no uses: carry those as an item")
    if not weapon and (params.get("ranged") or params.get("blast")):
        raise Refusal("a ranged or Blast weapon needs its damage die")
    field = "weapons" if weapon else "items"
    refuse_if_full(pending.table[who], field)
    item = {name: value for name, value in params.items() if value and name != "who"}
    item["name"] = item.pop("item")
    pending.change("push", who, field, item)
    apply_bulky(pending, who)


def _drop(pending: PendingChanges, params: Params) -> dict[str, Any]:
    who, name = params["who"], params["item"]
    sheet = pending.table[who]
    field = "items" if name in _ITEMS(pending.table, params) else "weapons"
    item = find(sheet, field, name)
    apply_bulky(pending, who)
    pending.change("take", who, field, item)
    for _ in range(sheet[field].count(item) - 1):  # Taking one takes all that are like it.
        pending.change("push", who, field, item)
    if overloaded(sheet) and not overloaded(pending.table[who]):
        pending.flags.remove("bulky")
        return {"rest": True}
    return {}


def _tally(pending: PendingChanges, who: str, at: int, amount: int) -> None:
    items = pending.table[who]["items"]
    item = items[at]
    if len([1 for each in items if each["name"] == item["name"]]) == 1:
        pending.change("tally", who, "items", item["name"], "used", amount, item.get("uses"))
        return
    # A tally goes by name, and could pick the wrong one of several.
    item = dict(item, used=item.get("used", 0) + amount)
    if not item["used"]:
        del item["used"]
    pending.set(who, "items", items[:at] + [item] + items[at + 1 :])


def _use(pending: PendingChanges, params: Params) -> dict[str, Any]:
    who, name = params["who"], params["item"]
    sheet = pending.table[who]
    refuse_if(sheet, DISABLING, "use anything")
    find(sheet, "items", name)
    act(pending, [who])
    apply_bulky(pending, who)
    for at, item in enumerate(sheet["items"]):
        left = item.get("uses", 0) - item.get("used", 0)
        if item["name"] == name and not item.get("uses"):
            return {}
        if item["name"] == name and left > 0:
            _tally(pending, who, at, 1)
            return {"uses": left - 1}
    raise Refusal(name + " has no uses left")


def _recharge(pending: PendingChanges, params: Params) -> dict[str, Any]:
    who, name = params["who"], params["item"]
    apply_bulky(pending, who)
    for at, item in enumerate(pending.table[who].get("items", ())):
        if item["name"] == name and item.get("used"):
            _tally(pending, who, at, -item["used"])
            return {"uses": item.get("uses", 0)}
    raise Refusal(name + " has not been used")


def _describe(entry: Entry, table: Table) -> ResultText:
    params, result = entry.params, entry.result
    title = name_of(table, entry.actor) + ": " + (params.get("item") or ", ".join(params["weapon"]))
    why = ["Uses left: " + str(result["uses"])] if "uses" in result else []
    if "rest" in result:
        why.append("0 HP from Bulky: Rest now")
    return with_remarks(entry, title, _VERDICTS.get(entry.action, "Used"), why)


def _oddities(table: Table, params: Params) -> list[str]:
    """Lists a character's items, those with uses left first."""
    items = table.get(params.get("who", ""), {}).get("items", ())
    order = [(x.get("used", 0) >= x.get("uses", 0), at) for at, x in enumerate(items)]
    return [items[at]["name"] for _, at in sorted(order)]


def _load(table: Table, params: Params) -> list[str]:
    return _ITEMS(table, params) + _WEAPONS(table, params)


_WHO = Param("who", CHARACTER, "Who", required=True)
_WIELD = (
    _WHO,
    Param("weapon", ITEM, "In hand", required=True, many=True, when=OWN, offers=_WEAPONS),
)
_CARRY = (
    _WHO,
    Param("item", TEXT, "Item", required=True, when=ONCE),
    Param("bulky", FLAG, "Bulky", when=ONCE),
    Param("uses", NUMBER, "Uses", (0, 999), when=ONCE),
    Param("damage", CHOICE, "Weapon die", DAMAGE_DICE, when=ONCE),
    Param("ranged", FLAG, "Ranged", when=ONCE),
    Param("blast", FLAG, "Blast", when=ONCE),
)
_DROP = (_WHO, Param("item", ITEM, "Item", required=True, when=ONCE, offers=_load))
_USE = (_WHO, Param("item", ITEM, "Item", required=True, when=OWN, offers=_oddities))
ACTIONS = (
    Action("wield", _WIELD, diceless(_wield), _describe, dice=False),
    Action("carry", _CARRY, diceless(_carry), _describe, dice=False),
    Action("drop", _DROP, diceless(_drop), _describe, dice=False),
    Action("use", _USE, diceless(_use), _describe, dice=False),
    Action("recharge", _USE, diceless(_recharge), _describe, dice=False),
)
