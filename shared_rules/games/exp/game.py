"""What can be played in EXP."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.games.declare import Game

if TYPE_CHECKING:
    from shared_rules.table.sheets import Sheet


def _brief(sheet: Sheet) -> str:
    if "hps" not in sheet:
        return ""
    return str(sheet["hps"]) + (" HPS" if sheet["hps"] > 0 else " HPS, down")


GAME = Game(
    "exp",
    (("exp.task", "task"),),
    menu=lambda table, subject: "task",
    each="task",
    brief=_brief,
    able=lambda sheet: sheet.get("hps", 1) > 0,
)
