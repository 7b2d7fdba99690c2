"""Wound and Status cards that the GM hands out, and takes back."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.engine.definitions import (
    CHARACTER,
    CHOICE,
    FLAG,
    ITEM,
    NUMBER,
    ONCE,
    TEXT,
    Action,
    Param,
)
from shared_rules.engine.fight import end_if_decided
from shared_rules.engine.items import find, refuse_if_full
from shared_rules.engine.pending_changes import diceless
from shared_rules.engine.result_text import ResultText, label_of
from shared_rules.errors import Refusal
from shared_rules.games.critical.apply_damage import count_cards, soaked, wound
from shared_rules.games.critical.game import GAME, able, has_card
from shared_rules.state.sheets import SHARED, name_of, read, seated

if TYPE_CHECKING:
    from typing import Any

    from shared_rules.engine.pending_changes import PendingChanges
    from shared_rules.engine.play import Params
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Sheet, Table

_EXHAUSTED = "Exhausted"


def _victim(pending: PendingChanges, params: Params) -> Sheet:
    sheet = pending.table[params["who"]]
    if not able(sheet):
        raise Refusal(sheet["name"] + " is out already")
    return sheet


def _damage(pending: PendingChanges, params: Params) -> dict[str, Any]:
    sheet, amount = _victim(pending, params), params["amount"]
    amount = soaked(sheet, amount) if params.get("attack") else amount
    wound(pending, params["who"], amount)
    end_if_decided(pending, GAME)
    return {"damage": amount}


def _deck(table: Table) -> list[Sheet]:
    return [card for each in [SHARED] + seated(table) for card in read(table, each, "statuses", ())]


def _known(table: Table, params: Params) -> list[str]:
    names = [card["name"] for card in _deck(table)] + ["Status", _EXHAUSTED]
    return [name for at, name in enumerate(names) if name not in names[:at]]


def _give(pending: PendingChanges, params: Params) -> None:
    who = params["who"]
    refuse_if_full(_victim(pending, params), "statuses")
    # As bytes, since MicroPython changes the case of ASCII alone.
    name = params["status"].encode().lower()
    if name == b"exhausted":
        pending.change("put", who, "conditions", "exhausted")
        pending.set(who, "until", read(pending.table, SHARED, "episode", 1) + 1)
    else:
        alike = [card for card in _deck(pending.table) if card["name"].encode().lower() == name]
        card = dict(alike[0]) if alike else {"name": params["status"]}
        for field in ("bonus", "difficulty", "expires"):
            if params.get(field):
                card["effect"] = dict(card.get("effect", {}))
                card["effect"][field] = params[field]
        pending.change("push", who, "statuses", card)
    count_cards(pending, who)
    end_if_decided(pending, GAME)


def _held(table: Table, params: Params) -> list[str]:
    sheet = table[params["who"]] if "who" in params else {}
    names = [card["name"] for card in sheet.get("statuses", ())]
    return names + [_EXHAUSTED] * ("exhausted" in sheet.get("conditions", ()))


def _heal(pending: PendingChanges, params: Params) -> dict[str, Any]:
    who, status = params["who"], params.get("status")
    sheet = pending.table[who]
    if status == _EXHAUSTED and "exhausted" in sheet.get("conditions", ()):
        pending.change("take", who, "conditions", "exhausted")
        pending.set(who, "until", None)
    elif status:
        card = find(sheet, "statuses", status)
        pending.change("take", who, "statuses", card)
        for _ in range(sheet["statuses"].count(card) - 1):  # That took its twins too.
            pending.change("push", who, "statuses", card)
    amount = max(0, params["amount"] - bool(status))
    if amount:
        pending.change("add", who, "wounds", -amount, 0, None)
        if has_card(sheet) and pending.table[who]["wounds"] < max(1, sheet.get("health", 0)):
            pending.change("take", who, "conditions", "out")
    return {"amount": min(amount, sheet.get("wounds", 0)) + bool(status)}


def _describe(entry: Entry, table: Table) -> ResultText:
    title = name_of(table, entry.actor) + ": " + label_of(entry.action)
    if entry.action == "damage":
        return ResultText(title, "{} damage".format(entry.result["damage"]), [])
    if entry.action == "give-status":
        return ResultText(title, "Given", [entry.params["status"]])
    if entry.result["amount"]:
        return ResultText(title, "Healed", [])
    return ResultText(title, "No change", ["No Wound to heal"])


_WHO = Param("who", CHARACTER, "Who", required=True)
_DAMAGE = (
    _WHO,
    Param("amount", NUMBER, "Amount", (1, 999), required=True, start=1),
    Param("attack", FLAG, "An attack"),
)
_GIVE = (
    Param("who", CHARACTER, "Who", ("pc", "ally"), required=True),
    Param("status", TEXT, "Status", required=True, offers=_known),
    Param("bonus", NUMBER, "Bonus", (-20, 20), when=ONCE),
    Param("difficulty", NUMBER, "Harder by", (-20, 20), when=ONCE),
    Param("expires", CHOICE, "Ends with", ("action", "scene", "episode"), when=ONCE),
)
_HEAL = (
    _WHO,
    Param("amount", NUMBER, "Cards", (0, 999), required=True, start=1),
    Param("status", ITEM, "Status", when=ONCE, offers=_held),
)
ACTIONS = (
    Action("damage", _DAMAGE, diceless(_damage), _describe, dice=False),
    Action("give-status", _GIVE, diceless(_give), _describe, dice=False),
    Action("heal", _HEAL, diceless(_heal), _describe, dice=False),
)
