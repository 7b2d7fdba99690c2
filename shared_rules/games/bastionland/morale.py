"""The save that keeps a group from being routed. game.shaken says when it is due."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.engine.definitions import CHARACTER, FLAG, ONCE, Action, Param
from shared_rules.engine.fight import end_if_decided
from shared_rules.engine.pending_changes import PendingChanges
from shared_rules.engine.result_text import ResultText
from shared_rules.errors import Refusal
from shared_rules.games.bastionland.common import explain, passes, save_throw
from shared_rules.games.bastionland.game import ASSUMED_SCORE, GAME, able, groups, is_pc, shaken
from shared_rules.state.sheets import is_foe, name_of, present

if TYPE_CHECKING:
    from shared_rules.engine.play import Params, Rule
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Table


def _group(table: Table, who: str | None) -> list[str]:
    for group in groups(table):
        if who in group if who else shaken(table, group):
            return group
    if not who:
        raise Refusal("no morale save is due: name one of the group")
    if is_pc(table[who]):
        raise Refusal(name_of(table, who) + " is a PC, and morale is never theirs to lose")
    raise Refusal(name_of(table, who) + " is in no group that is in the scene and has morale")


def _name(table: Table, group: list[str]) -> str:
    sheet = table[group[0]]
    if len(group) == 1:
        return str(sheet["name"])
    return sheet.get("group") or ("Foes" if is_foe(sheet) else "Allies")


def _whose(table: Table, params: Params) -> str:
    """The name of the group that would save, or "" if none would."""
    try:
        return _name(table, _group(table, params.get("who")))
    except Refusal:
        return ""


def _morale(table: Table, params: Params) -> Rule:
    group = _group(table, params.get("who"))
    left = [each for each in group if able(table[each])]
    if not left:
        raise Refusal("nobody of that group is left to be routed")
    sheet = table[left[0]]
    name = sheet.get("group", "")
    leaders = [each for each in left if table[each].get("leader")]
    if not is_foe(sheet):
        pcs = [each for each in present(table) if is_pc(table[each]) and able(table[each])]
        pcs = [each for each in pcs if table[each].get("group", "").lower() == name.lower()]
        leaders += [each for each in pcs if table[each].get("leader")]
    followers = [each for each in left if each not in leaders] or left
    leaders = leaders or (group if len(group) == 1 else [])
    pending = PendingChanges(table)
    if shaken(table, group):
        # A first save fixes what half is, so the fallen can be removed afterwards.
        limit = max([table[each].get("morale", 0) for each in group] + [len(group) // 2 + 1])
        for each in group:
            pending.set(each, "morale", limit if len(left) >= limit else 1)
    facts: Params = {"name": _name(table, group), "outcome": "waived"}
    if not params.get("waive"):
        score = ASSUMED_SCORE
        for each in leaders[:1]:
            facts["who"], score = each, table[each].get("cha", ASSUMED_SCORE)
        label = name_of(table, leaders[0]) if leaders else facts["name"]
        (face,) = yield save_throw(label, "cha", score)
        facts["total"], facts["needs"] = face, score
        facts["outcome"] = "success" if passes(face, score) else "failure"
        if not passes(face, score):
            for each in followers:
                pending.change("put", each, "conditions", "routed")
            end_if_decided(pending, GAME)
    return pending.result(facts)


def _describe(entry: Entry, table: Table) -> ResultText:
    result = entry.result
    title = result["name"] + ": Morale"
    if "total" not in result:
        return ResultText(title, "Waived", [])
    leader = name_of(table, result["who"]) if "who" in result else "No leader"
    why = leader + ": " + explain(result["total"], "cha", result["needs"])
    return ResultText(title, "Holds" if result["outcome"] == "success" else "Routed", [why])


def _members(table: Table, params: Params) -> list[str]:
    return [each for group in groups(table) for each in group if able(table[each])]


_PARAMS = (
    Param("who", CHARACTER, "Group of", when=ONCE, offers=_members),
    Param("waive", FLAG, "Waive it", when=ONCE),
)
ACTIONS = (Action("morale", _PARAMS, _morale, _describe, repeats=False, odds=True, group=_whose),)
