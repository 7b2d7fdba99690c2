"""Rest and what stands in its way: Critical Damage that nobody has tended, and Deprivation."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.engine.definitions import CHARACTER, ONCE, Action, Param
from shared_rules.engine.fight import end_if_decided
from shared_rules.engine.pending_changes import diceless
from shared_rules.engine.result_text import ResultText, caption
from shared_rules.errors import Refusal
from shared_rules.games.bastionland.common import act, refuse_if, story, weigh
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


def _party(draft: PendingChanges, params: Params) -> list[str]:
    """Those who are named, or else every living PC."""
    table = draft.table
    found: list[str] = params.get("who") or [
        each for each in seated(table) if is_pc(table[each]) and not has(table[each], GONE)
    ]
    if not found:
        raise Refusal("there is no living PC: say who")
    weigh(draft, *found)
    return found


def _rest(draft: PendingChanges, params: Params) -> dict[str, Any]:
    party = _party(draft, params)
    before, why = len(draft.changes), []
    for who in party:
        sheet = draft.table[who]
        causes = has(sheet, GONE) or (["kind"] if is_thing(sheet) else has(sheet, ("deprived",)))
        if not causes:
            most = sheet.get("max_hp", 0)
            if overloaded(sheet):
                causes.append("bulky")
            elif sheet.get("hp", 0) < most:
                draft.change("add", who, "hp", most, 0, most)
            elif not has(sheet, _CRITICAL):
                causes.append("hp")
            if has(sheet, _CRITICAL) and not sheet.get("tended"):
                causes += _CRITICAL
            elif has(sheet, _CRITICAL):
                draft.change("take", who, "conditions", "critical_damage")
                draft.set(who, "tended", None)
                draft.set(who, "fallen", None)
        why += [[who, cause] for cause in causes]
    return {"outcome": "rested" if len(draft.changes) > before else "no_benefit", "story": why}


def _title(entry: Entry, table: Table) -> str:
    return names_of(table, entry.params.get("who", [])) or "Every PC"


def _tell_rest(entry: Entry, table: Table) -> ResultText:
    result = entry.result
    why = [name_of(table, who) + ": " + _WHY.get(x, caption(x)) for who, x in result["story"]]
    return story(entry, _title(entry, table) + ": Rest", caption(result["outcome"]), why)


def _dying(table: Table, params: Params) -> list[str]:
    hurt = [each for each in seated(table) if has(table[each], _CRITICAL)]
    return [each for each in hurt if not (table[each].get("tended") or has(table[each], GONE))]


def _tend(draft: PendingChanges, params: Params) -> None:
    who, ally = params["who"], params.get("ally")
    sheet = draft.table[who]
    refuse_if(sheet, GONE, "be tended")
    if not has(sheet, _CRITICAL):
        raise Refusal(sheet["name"] + " has no Critical Damage to tend")
    if ally:
        refuse_if(draft.table[ally], DISABLING, "tend anyone")
        act(draft, [ally])
    weigh(draft, who)
    draft.set(who, "tended", True)


def _tell_tend(entry: Entry, table: Table) -> ResultText:
    return story(entry, name_of(table, entry.actor), "Tended", ["Up again after a Rest"])


def _hour(draft: PendingChanges, params: Params) -> dict[str, Any]:
    dying = _dying(draft.table, params)
    for who in dying:
        draft.change("put", who, "conditions", "dead")
    end_if_decided(draft, GAME)
    return {"dead": dying}


def _tell_hour(entry: Entry, table: Table) -> ResultText:
    why = [name_of(table, who) + " dies untended" for who in entry.result["dead"]]
    return ResultText("An hour passes", f"{len(why)} dead" if why else "Nobody dies", why)


def _deprive(draft: PendingChanges, params: Params) -> None:
    for who in _party(draft, params):
        refuse_if(draft.table[who], GONE, "be Deprived")
        if is_thing(draft.table[who]):
            raise Refusal(name_of(draft.table, who) + " has no needs to be Deprived of")
        draft.change("put", who, "conditions", "deprived")


def _relieve(draft: PendingChanges, params: Params) -> None:
    needy = [who for who in _party(draft, params) if has(draft.table[who], ("deprived",))]
    if not needy:
        raise Refusal("nobody of those is Deprived")
    for who in needy:
        draft.change("take", who, "conditions", "deprived")


def _tell_need(entry: Entry, table: Table) -> ResultText:
    if entry.action == "deprive":
        return story(entry, _title(entry, table), "Deprived", ["No benefit from Rests"])
    return story(entry, _title(entry, table), "Relieved", ["Rests help again"])


_PARTY = (Param("who", CHARACTER, "Who", many=True, when=ONCE),)
_TEND = (
    Param("who", CHARACTER, "Who", required=True, offers=_dying),
    Param("ally", CHARACTER, "Tended by", when=ONCE),
)
ACTIONS = (
    Action("rest", _PARTY, diceless(_rest), _tell_rest, dice=False),
    Action("tend", _TEND, diceless(_tend), _tell_tend, dice=False),
    Action("hour-passes", (), diceless(_hour), _tell_hour, dice=False),
    Action("deprive", _PARTY, diceless(_deprive), _tell_need, dice=False),
    Action("relieve", _PARTY, diceless(_relieve), _tell_need, dice=False),
)
