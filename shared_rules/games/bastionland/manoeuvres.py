"""What a turn can be spent on besides attacking: a manoeuvre, or getting away."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.engine.definitions import CHARACTER, CHOICE, FLAG, ONCE, Action, Param
from shared_rules.engine.fight import end_if_decided
from shared_rules.engine.pending_changes import PendingChanges, diceless
from shared_rules.errors import Refusal
from shared_rules.games.bastionland.common import (
    act,
    apply_bulky,
    explain,
    passes,
    refuse_if,
    save_throw,
    targets,
    with_remarks,
)
from shared_rules.games.bastionland.game import ABILITIES, ASSUMED_SCORE, DISABLING, GAME, GONE, has
from shared_rules.state.sheets import name_of, names_of, seated

if TYPE_CHECKING:
    from shared_rules.engine.play import Params, Rule
    from shared_rules.engine.result_text import ResultText
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Table


def _saver(params: Params) -> str:
    return str(params["who" if params.get("risk") or "target" not in params else "target"])


def _move(table: Table, params: Params) -> Rule:
    """Plays a manoeuvre, or with no target a retreat. The outcome is the actor's, whoever saves."""
    who, target, saver = params["who"], params.get("target"), _saver(params)
    refuse_if(table[who], DISABLING, "manoeuvre" if target else "retreat")
    if target == who:
        raise Refusal(name_of(table, who) + " cannot be their own target")
    if target:
        refuse_if(table[target], GONE, "be a target")
    elif not table[who].get("in_scene", True):
        raise Refusal(name_of(table, who) + " is not in the scene")
    pending = PendingChanges(table)
    act(pending, [who])
    apply_bulky(pending, who, target or who)
    ability = params.get("ability", "str" if target else "dex")
    score = table[saver].get(ability, ASSUMED_SCORE)
    (face,) = yield save_throw(name_of(table, saver), ability, score)
    won = passes(face, score) == (saver == who)
    if won and not target:
        pending.set(who, "in_scene", False)
        end_if_decided(pending, GAME)
    return pending.result(
        {"outcome": "success" if won else "failure", "total": face, "needs": score}
    )


def _describe(entry: Entry, table: Table) -> ResultText:
    params, result, who = entry.params, entry.result, name_of(table, entry.actor)
    won, face, score = result["outcome"] == "success", result["total"], result["needs"]
    if "target" not in params:
        why = explain(face, "dex", score)
        return with_remarks(entry, who + ": Retreat", "Got away" if won else "Caught", [why])
    why = name_of(table, _saver(params)) + ": " + explain(face, params.get("ability", "str"), score)
    title = "Manoeuvre: " + who + " → " + name_of(table, params["target"])
    return with_remarks(entry, title, "It works" if won else "It fails", [why])


def _away(table: Table, params: Params) -> list[str]:
    return [
        each
        for each in seated(table)
        if has(table[each], ("routed",)) or not table[each].get("in_scene", True)
    ]


def _rejoin(pending: PendingChanges, params: Params) -> None:
    away = _away(pending.table, params)
    for who in params["who"]:
        if who not in away:
            raise Refusal(name_of(pending.table, who) + " is in the scene, and not routed")
        apply_bulky(pending, who)
        pending.set(who, "in_scene", None)
        pending.set(who, "fallen", None)
        if has(pending.table[who], ("routed",)):
            pending.change("take", who, "conditions", "routed")


def _describe_rejoin(entry: Entry, table: Table) -> ResultText:
    return with_remarks(entry, names_of(table, entry.params["who"]), "Rejoined", [])


_WHO = Param("who", CHARACTER, "Who", required=True)
_MANOEUVRE = (
    _WHO,
    Param("target", CHARACTER, "Target", required=True, offers=targets),
    Param("ability", CHOICE, "Ability", ABILITIES, start="str"),
    Param("risk", FLAG, "Own risk", when=ONCE),
)
_AWAY = Param("who", CHARACTER, "Who", required=True, many=True, offers=_away)
ACTIONS = (
    Action("manoeuvre", _MANOEUVRE, _move, _describe, repeats=False, odds=True),
    Action("retreat", (_WHO,), _move, _describe, repeats=False, odds=True),
    Action("rejoin", (_AWAY,), diceless(_rejoin), _describe_rejoin, dice=False),
)
