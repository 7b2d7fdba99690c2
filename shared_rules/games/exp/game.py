"""What can be played in EXP."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.games.declare import Game
from shared_rules.games.exp.task import TASK

if TYPE_CHECKING:
    from shared_rules.table.sheets import Sheet


def _brief(sheet: Sheet) -> str:
    if "hps" not in sheet:
        return ""
    return str(sheet["hps"]) + (" HPS" if sheet["hps"] > 0 else " HPS, down")


GAME = Game("exp", (TASK,), _brief, lambda shared: "", ())
