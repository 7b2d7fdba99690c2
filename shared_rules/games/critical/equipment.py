"""Using equipment, recharging it, and changing weapons. None of these is an action in a fight."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.engine.definitions import CHARACTER, ITEM, ONCE, Action, Param
from shared_rules.engine.items import find
from shared_rules.engine.pending_changes import diceless
from shared_rules.engine.result_text import ResultText
from shared_rules.errors import Refusal
from shared_rules.games.critical.game import able, has_card, standing
from shared_rules.state.sheets import name_of, seated, wielded

if TYPE_CHECKING:
    from typing import Any

    from shared_rules.engine.pending_changes import PendingChanges
    from shared_rules.engine.play import Params
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Sheet, Table

_EVERY_USE = 999_999_999


def _charged(item: Sheet) -> bool:
    return not item.get("uses") or bool(item.get("used", 0) < item["uses"])


def _use(pending: PendingChanges, params: Params) -> dict[str, Any]:
    who, name = params["who"], params["item"]
    sheet = pending.table[who]
    if not able(sheet):
        raise Refusal(sheet["name"] + " is out")
    find(sheet, "equipment", name)
    ready = [item for item in sheet["equipment"] if item["name"] == name and _charged(item)]
    if not ready:
        raise Refusal(name + " has no uses left until it is recharged")
    item, facts = ready[0], {}
    if item.get("uses"):
        pending.change("tally", who, "equipment", name, "used", 1, item["uses"])
        facts["uses"] = item["uses"] - item.get("used", 0) - 1
    if item.get("heals"):
        ally = params.get("ally") or who
        patient = pending.table[ally]
        facts["heal"] = min(item["heals"], patient.get("wounds", 0))
        pending.change("add", ally, "wounds", -item["heals"], 0, None)
        if has_card(patient) and pending.table[ally]["wounds"] < patient.get("health", 0):
            pending.change("take", ally, "conditions", "out")
    return facts


def _describe_use(entry: Entry, table: Table) -> ResultText:
    result = entry.result
    why = ["No Wound to heal"] * (result.get("heal") == 0)
    if "uses" in result:
        why.append("Uses left: " + str(result["uses"]))
    title = name_of(table, entry.actor) + ": " + entry.params["item"]
    return ResultText(title, "Healed" if result.get("heal") else "Used", why)


def _recharge(pending: PendingChanges, params: Params) -> None:
    for who in [params["who"]] if "who" in params else seated(pending.table):
        for item in pending.table[who].get("equipment", ()):
            if item.get("uses") or item.get("used"):
                pending.change("tally", who, "equipment", item["name"], "used", -_EVERY_USE, None)


def _describe_recharge(entry: Entry, table: Table) -> ResultText:
    who = name_of(table, entry.actor) if entry.actor else "Everyone"
    return ResultText(who + ": Equipment", "Recharged", [])


def _wield(pending: PendingChanges, params: Params) -> None:
    sheet = pending.table[params["who"]]
    chosen = sheet.get("weapons", []).index(find(sheet, "weapons", params["weapon"]))
    weapons = [dict(weapon) for weapon in sheet["weapons"]]
    for weapon in weapons:
        weapon.pop("wielded", None)
    weapons[chosen]["wielded"] = True
    pending.set(params["who"], "weapons", weapons)


def _describe_wield(entry: Entry, table: Table) -> ResultText:
    return ResultText(name_of(table, entry.actor) + ": " + entry.params["weapon"], "In hand", [])


def _items(table: Table, params: Params) -> list[str]:
    """Lists a character's equipment, with what can be used now first."""
    items = table.get(params.get("who", ""), {}).get("equipment", ())
    first = [item for item in items if (item.get("uses") or item.get("heals")) and _charged(item)]
    return [item["name"] for item in first + [item for item in items if item not in first]]


def _weapons(table: Table, params: Params) -> list[str]:
    """Lists a character's weapons, with the one in hand last."""
    sheet = table.get(params.get("who", ""), {})
    held = wielded(sheet)[:1]
    return [item["name"] for item in [x for x in sheet.get("weapons", ()) if x not in held] + held]


def _wounded(table: Table, params: Params) -> list[str]:
    return [each for each in standing(table, False) if table[each].get("wounds")]


_SIDES = ("pc", "ally")
_WHO = Param("who", CHARACTER, "Who", _SIDES, required=True)
_USE = (
    _WHO,
    Param("item", ITEM, "Item", required=True, when=ONCE, offers=_items),
    Param("ally", CHARACTER, "Heals", _SIDES, when=ONCE, offers=_wounded),
)
_RECHARGE = (Param("who", CHARACTER, "Who", _SIDES, when=ONCE),)
_WIELD = (_WHO, Param("weapon", ITEM, "Weapon", required=True, when=ONCE, offers=_weapons))
ACTIONS = (
    Action("use", _USE, diceless(_use), _describe_use, dice=False),
    Action("recharge", _RECHARGE, diceless(_recharge), _describe_recharge, dice=False),
    Action("wield", _WIELD, diceless(_wield), _describe_wield, dice=False),
)
