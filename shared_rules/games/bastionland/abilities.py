"""Ability loss, and its Restoration by a Specialist."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.engine.definitions import CHARACTER, CHOICE, NUMBER, ONCE, Action, Param
from shared_rules.engine.fight import end_if_decided
from shared_rules.engine.pending_changes import diceless
from shared_rules.engine.result_text import caption
from shared_rules.errors import Refusal
from shared_rules.games.bastionland.common import apply_bulky, refuse_if, with_remarks
from shared_rules.games.bastionland.game import (
    ABILITIES,
    ASSUMED_SCORE,
    GAME,
    GONE,
    at_zero,
    has,
    is_thing,
)
from shared_rules.state.sheets import name_of

if TYPE_CHECKING:
    from typing import Any

    from shared_rules.engine.pending_changes import PendingChanges
    from shared_rules.engine.play import Params
    from shared_rules.engine.result_text import ResultText
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Sheet, Table


def _patient(pending: PendingChanges, who: str, what: str) -> Sheet:
    sheet = pending.table[who]
    refuse_if(sheet, GONE, what)
    if is_thing(sheet):
        raise Refusal("{} is a {}, and has no abilities".format(sheet["name"], sheet["kind"]))
    apply_bulky(pending, who)
    return sheet


def _lose(pending: PendingChanges, params: Params) -> dict[str, Any]:
    who, name = params["who"], params["ability"]
    sheet = _patient(pending, who, "lose more")
    end = at_zero(sheet, name)
    pending.set(who, name, sheet.get(name, ASSUMED_SCORE))
    pending.change("drain", who, name, params["amount"], None, end)
    end_if_decided(pending, GAME)
    return {"outcome": "reduced" if pending.table[who][name] else end}


def _describe_loss(entry: Entry, table: Table) -> ResultText:
    loss = "-{} {}".format(entry.params["amount"], entry.params["ability"].upper())
    outcome, name = entry.result["outcome"], name_of(table, entry.actor)
    if outcome == "reduced":
        return with_remarks(entry, name + ": Ability loss", loss, [])
    return with_remarks(entry, name + ": " + loss, caption(outcome), [])


def _restore(pending: PendingChanges, params: Params) -> None:
    who, cost = params["who"], params.get("cost", 0)
    sheet = _patient(pending, who, "be restored")
    before = len(pending.changes)
    for name in [params["ability"]] if "ability" in params else ABILITIES:
        most = sheet.get("max_" + name, ASSUMED_SCORE)
        if sheet.get(name, ASSUMED_SCORE) < most:
            pending.change("add", who, name, 0, most, None)
        if most and has(sheet, (at_zero(sheet, name),)):
            pending.change("take", who, "conditions", at_zero(sheet, name))
            pending.set(who, "fallen", None)
    if len(pending.changes) == before:
        raise Refusal(sheet["name"] + " has no such loss to restore")
    payer = params.get("payer") or who
    pounds = pending.table[payer].get("pounds", 0)
    if cost > pounds:
        raise Refusal(f"{name_of(pending.table, payer)} has £{pounds}, and it costs £{cost}")
    if cost:
        pending.change("add", payer, "pounds", -cost, 0, None)


def _describe_restore(entry: Entry, table: Table) -> ResultText:
    cost = entry.params.get("cost")
    why = [f"For £{cost}"] if cost else []
    return with_remarks(entry, name_of(table, entry.actor) + ": Specialist", "Restored", why)


_WHO = Param("who", CHARACTER, "Who", required=True)
_LOSE = (
    _WHO,
    Param("ability", CHOICE, "Ability", ABILITIES, required=True, start="str"),
    Param("amount", NUMBER, "Amount", (1, 999), required=True, start=1),
)
_RESTORE = (
    _WHO,
    Param("cost", NUMBER, "Cost £", (0, 999_999), when=ONCE),
    Param("payer", CHARACTER, "Paid by", when=ONCE),
    Param("ability", CHOICE, "Only", ABILITIES, when=ONCE),
)
ACTIONS = (
    Action("lose", _LOSE, diceless(_lose), _describe_loss, dice=False),
    Action("restore", _RESTORE, diceless(_restore), _describe_restore, dice=False),
)
