"""Turns sheets into the players' cards, with a few figures to be read from across a room.

A card names each field that it shows, so one that a game gains later is not shown by accident.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from dicetower.game_hooks import hooks_for
from dicetower.games.common import points
from shared_rules.engine.result_text import caption

if TYPE_CHECKING:
    from shared_rules.engine.definitions import Game
    from shared_rules.state.sheets import Table


def card_of(game: Game, table: Table, subject: str) -> dict[str, Any]:
    sheet = table[subject]
    card = {
        "name": sheet["name"],
        "ally": sheet.get("side") == "ally",
        "away": not sheet.get("in_scene", True),
        "down": not game.able(sheet),
        "conditions": [caption(each) for each in sheet.get("conditions", ())],
        "slots": [],
        "stats": points(sheet, "hp", "max_hp"),
        "notes": [],
    }
    return card | hooks_for(game.name).players_card(sheet, table)
