"""Sheets as cards to be read from across a room: a few figures each, in the game's own terms.

A card names each field that it shows, so one that a game gains later is not shown by accident.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from shared_rules.engine.entry_text import show
from shared_rules.engine.result_text import caption
from shared_rules.games.bastionland.game import ABILITIES, ASSUMED_SCORE, scar_entry
from shared_rules.games.critical.dice import MAX_TOKENS
from shared_rules.games.critical.game import SLOTS, has_card
from shared_rules.state.sheets import SHARED, is_foe

if TYPE_CHECKING:
    from collections.abc import Callable

    from shared_rules.engine.definitions import Game
    from shared_rules.state.sheets import Sheet, Table

Parts = dict[str, Any]


def card_of(game: Game, table: Table, subject: str) -> Parts:
    sheet = table[subject]
    card = {
        "name": sheet["name"],
        "ally": sheet.get("side") == "ally",
        "away": not sheet.get("in_scene", True),
        "down": not game.able(sheet),
        "conditions": [caption(each) for each in sheet.get("conditions", ())],
        "slots": [],
        "stats": [],
        "notes": [],
    }
    return card | _CARDS.get(game.name, _free)(sheet, table)


def shared_of(game: Game, table: Table) -> Parts:
    """What the whole party has."""
    sheet = table[SHARED]
    if game.name == "critical":
        tokens = {"name": "Hero tokens", "value": sheet.get("hero_tokens", 0), "most": MAX_TOKENS}
        return {"counters": [tokens], "notes": [show(each) for each in sheet.get("statuses", ())]}
    return {"counters": [], "notes": [f"Debt £{sheet['debt']:,}"] if sheet.get("debt") else []}


def _stat(label: str, value: int, most: int | None = None) -> Parts:
    return {"label": label, "value": value, "most": most}


def _points(sheet: Sheet, field: str, maximum: str) -> list[Parts]:
    return [_stat(caption(field), sheet[field], sheet.get(maximum))] if field in sheet else []


def _if_any(sheet: Sheet, *fields: str) -> list[Parts]:
    return [_stat(caption(field), sheet[field]) for field in fields if sheet.get(field)]


def _critical(sheet: Sheet, table: Table) -> Parts:
    notes = ["Under fire"] if sheet.get("suppressed") else []
    notes += [f"Cover {sheet['cover']}"] if sheet.get("cover") else []
    notes += [f"Help +{sum(sheet['help'])}"] if sheet.get("help") else []
    wounds, conditions = sheet.get("wounds", 0), sheet.get("conditions", ())
    statuses = [show(each) for each in sheet.get("statuses", ())]
    if has_card(sheet):
        notes += [f"Weakness: {show(sheet['weakness'])}"] if "weakness" in sheet else []
        # Wounds count up to Health, so their bar fills as the others empty.
        harm = _stat("Wounds", wounds, sheet.get("health") or None) | {"harm": True}
        return {"stats": [harm, *_if_any(sheet, "difficulty")], "notes": notes + statuses}
    cards = ["Exhausted"] * ("exhausted" in conditions) + statuses
    slots = [{"kind": "status", "text": text} for text in cards]
    slots += [{"kind": "wound", "text": "Wound"}] * min(wounds, SLOTS + 1)
    slots += [{"kind": "empty", "text": "Empty"}] * (SLOTS - len(slots))
    others = [caption(each) for each in conditions if each != "exhausted"]
    return {"slots": slots, "conditions": others, "notes": notes}


def _bastionland(sheet: Sheet, table: Table) -> Parts:
    stats = _points(sheet, "hp", "max_hp")
    for ability in ABILITIES[:1] if is_foe(sheet) else ABILITIES:
        score = sheet.get(ability, ASSUMED_SCORE)
        stats.append(_stat(caption(ability), score, sheet.get(f"max_{ability}", score)))
    scars = [(number, scar_entry(table, number).get("name")) for number in sheet.get("scars", ())]
    notes = [f"Scar {number}" + (f": {name}" if name else "") for number, name in scars]
    return {"stats": stats + _if_any(sheet, "armor"), "notes": notes}


def _exp(sheet: Sheet, table: Table) -> Parts:
    rest = () if is_foe(sheet) else ("defence", "level")
    return {"stats": _points(sheet, "hps", "hpm") + _if_any(sheet, *rest)}


def _free(sheet: Sheet, table: Table) -> Parts:
    return {"stats": _points(sheet, "hp", "max_hp")}


_CARDS: dict[str, Callable[[Sheet, Table], Parts]] = {
    "critical": _critical,
    "bastionland": _bastionland,
    "exp": _exp,
}
