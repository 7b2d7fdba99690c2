"""Rest and what stands in its way: Critical Damage that nobody has tended, and Deprivation."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.engine.definitions import CHARACTER, ONCE, Action, Param
from shared_rules.engine.fight import end_if_decided
from shared_rules.engine.pending_changes import diceless
from shared_rules.engine.result_text import ResultText, caption
from shared_rules.errors import Refusal
from shared_rules.games.bastionland.common import act, apply_bulky, refuse_if, with_remarks
from shared_rules.games.bastionland.game import (
    DISABLING,
    GAME,
    GONE,
    has,
    is_pc,
    is_thing,
    overloaded,
)
from shared_rules.state.sheets import name_of, names_of, seated

if TYPE_CHECKING:
    from typing import Any

    from shared_rules.engine.pending_changes import PendingChanges
    from shared_rules.engine.play import Params
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Table

_CRITICAL = ("critical_damage",)
_WHY = {
    "kind": "needs repair",
    "deprived": "Deprived, no benefit",
    "bulky": "must drop a Bulky item",
    "critical_damage": "Critical until tended",
    "hp": "already at full HP",
}


def _party(pending: PendingChanges, params: Params) -> list[str]:
    """Those who are named, or else every living PC."""
    table = pending.table
    found: list[str] = params.get("who") or [
        each for each in seated(table) if is_pc(table[each]) and not has(table[each], GONE)
    ]
    if not found:
        raise Refusal("there is no living PC: say who")
    apply_bulky(pending, *found)
    return found


def _rest(pending: PendingChanges, params: Params) -> dict[str, Any]:
    party = _party(pending, params)
    before, why = len(pending.changes), []
    for who in party:
        sheet = pending.table[who]
        causes = has(sheet, GONE) or (["kind"] if is_thing(sheet) else has(sheet, ("deprived",)))
        if not causes:
            most = sheet.get("max_hp", 0)
            if overloaded(sheet):
                causes.append("bulky")
            elif sheet.get("hp", 0) < most:
                pending.change("add", who, "hp", most, 0, most)
            elif not has(sheet, _CRITICAL):
                causes.append("hp")
            if has(sheet, _CRITICAL) and not sheet.get("tended"):
                causes += _CRITICAL
            elif has(sheet, _CRITICAL):
                pending.change("take", who, "conditions", "critical_damage")
                pending.set(who, "tended", None)
                pending.set(who, "fallen", None)
        why += [[who, cause] for cause in causes]
    return {"outcome": "rested" if len(pending.changes) > before else "no_benefit", "story": why}


def _title(entry: Entry, table: Table) -> str:
    return names_of(table, entry.params.get("who", [])) or "Every PC"


def _describe_rest(entry: Entry, table: Table) -> ResultText:
    result = entry.result
    why = [name_of(table, who) + ": " + _WHY.get(x, caption(x)) for who, x in result["story"]]
    return with_remarks(entry, _title(entry, table) + ": Rest", caption(result["outcome"]), why)


def _dying(table: Table, params: Params) -> list[str]:
    hurt = [each for each in seated(table) if has(table[each], _CRITICAL)]
    return [each for each in hurt if not (table[each].get("tended") or has(table[each], GONE))]


def _tend(pending: PendingChanges, params: Params) -> None:
    who, ally = params["who"], params.get("ally")
    sheet = pending.table[who]
    refuse_if(sheet, GONE, "be tended")
    if not has(sheet, _CRITICAL):
        raise Refusal(sheet["name"] + " has no Critical Damage to tend")
    if ally:
        refuse_if(pending.table[ally], DISABLING, "tend anyone")
        act(pending, [ally])
    apply_bulky(pending, who)
    pending.set(who, "tended", True)


def _describe_tend(entry: Entry, table: Table) -> ResultText:
    return with_remarks(entry, name_of(table, entry.actor), "Tended", ["Up again after a Rest"])


def _hour(pending: PendingChanges, params: Params) -> dict[str, Any]:
    dying = _dying(pending.table, params)
    for who in dying:
        pending.change("put", who, "conditions", "dead")
    end_if_decided(pending, GAME)
    return {"dead": dying}


def _describe_hour(entry: Entry, table: Table) -> ResultText:
    why = [name_of(table, who) + " dies untended" for who in entry.result["dead"]]
    return ResultText("An hour passes", f"{len(why)} dead" if why else "Nobody dies", why)


def _deprive(pending: PendingChanges, params: Params) -> None:
    for who in _party(pending, params):
        refuse_if(pending.table[who], GONE, "be Deprived")
        if is_thing(pending.table[who]):
            raise Refusal(name_of(pending.table, who) + " has no needs to be Deprived of")
        pending.change("put", who, "conditions", "deprived")


def _relieve(pending: PendingChanges, params: Params) -> None:
    needy = [who for who in _party(pending, params) if has(pending.table[who], ("deprived",))]
    if not needy:
        raise Refusal("nobody of those is Deprived")
    for who in needy:
        pending.change("take", who, "conditions", "deprived")


def _describe_need(entry: Entry, table: Table) -> ResultText:
    if entry.action == "deprive":
        return with_remarks(entry, _title(entry, table), "Deprived", ["No benefit from Rests"])
    return with_remarks(entry, _title(entry, table), "Relieved", ["Rests help again"])


_PARTY = (Param("who", CHARACTER, "Who", many=True, when=ONCE),)
_TEND = (
    Param("who", CHARACTER, "Who", required=True, offers=_dying),
    Param("ally", CHARACTER, "Tended by", when=ONCE),
)
ACTIONS = (
    Action("rest", _PARTY, diceless(_rest), _describe_rest, dice=False),
    Action("tend", _TEND, diceless(_tend), _describe_tend, dice=False),
    Action("hour-passes", (), diceless(_hour), _describe_hour, dice=False),
    Action("deprive", _PARTY, diceless(_deprive), _describe_need, dice=False),
    Action("relieve", _PARTY, diceless(_relieve), _describe_need, dice=False),
)
