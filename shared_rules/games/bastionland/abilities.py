"""Ability loss, and its Restoration by a Specialist."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.engine.definitions import CHARACTER, CHOICE, NUMBER, ONCE, Action, Param
from shared_rules.engine.fight import end_if_decided
from shared_rules.engine.pending_changes import diceless
from shared_rules.engine.result_text import caption
from shared_rules.errors import Refusal
from shared_rules.games.bastionland.common import refuse_if, story, weigh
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


def _patient(draft: PendingChanges, who: str, what: str) -> Sheet:
    sheet = draft.table[who]
    refuse_if(sheet, GONE, what)
    if is_thing(sheet):
        raise Refusal("{} is a {}, and has no abilities".format(sheet["name"], sheet["kind"]))
    weigh(draft, who)
    return sheet


def _lose(draft: PendingChanges, params: Params) -> dict[str, Any]:
    who, name = params["who"], params["ability"]
    sheet = _patient(draft, who, "lose more")
    end = at_zero(sheet, name)
    draft.set(who, name, sheet.get(name, ASSUMED_SCORE))
    draft.change("drain", who, name, params["amount"], None, end)
    end_if_decided(draft, GAME)
    return {"outcome": "reduced" if draft.table[who][name] else end}


def _tell_loss(entry: Entry, table: Table) -> ResultText:
    loss = "-{} {}".format(entry.params["amount"], entry.params["ability"].upper())
    outcome, name = entry.result["outcome"], name_of(table, entry.actor)
    if outcome == "reduced":
        return story(entry, name + ": Ability loss", loss, [])
    return story(entry, name + ": " + loss, caption(outcome), [])


def _restore(draft: PendingChanges, params: Params) -> None:
    who, cost = params["who"], params.get("cost", 0)
    sheet = _patient(draft, who, "be restored")
    before = len(draft.changes)
    for name in [params["ability"]] if "ability" in params else ABILITIES:
        most = sheet.get("max_" + name, ASSUMED_SCORE)
        if sheet.get(name, ASSUMED_SCORE) < most:
            draft.change("add", who, name, 0, most, None)
        if most and has(sheet, (at_zero(sheet, name),)):
            draft.change("take", who, "conditions", at_zero(sheet, name))
            draft.set(who, "fallen", None)
    if len(draft.changes) == before:
        raise Refusal(sheet["name"] + " has no such loss to restore")
    payer = params.get("payer") or who
    pounds = draft.table[payer].get("pounds", 0)
    if cost > pounds:
        raise Refusal(f"{name_of(draft.table, payer)} has £{pounds}, and it costs £{cost}")
    if cost:
        draft.change("add", payer, "pounds", -cost, 0, None)


def _tell_restore(entry: Entry, table: Table) -> ResultText:
    cost = entry.params.get("cost")
    why = [f"For £{cost}"] if cost else []
    return story(entry, name_of(table, entry.actor) + ": Specialist", "Restored", why)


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
    Action("lose", _LOSE, diceless(_lose), _tell_loss, dice=False),
    Action("restore", _RESTORE, diceless(_restore), _tell_restore, dice=False),
)
