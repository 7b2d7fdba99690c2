"""What can be played in Electric Bastionland."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.games.bastionland.attack import DISABLING
from shared_rules.games.bastionland.save import ASSUMED_SCORE
from shared_rules.games.declare import Game

if TYPE_CHECKING:
    from shared_rules.table.sheets import Sheet


def _brief(sheet: Sheet) -> str:
    text = str(sheet.get("hp", 0)) + " HP"
    if sheet.get("kind") in ("vehicle", "structure"):
        return text
    return text + " " + str(sheet.get("str", ASSUMED_SCORE)) + " STR"


def _summary(shared: Sheet) -> str:
    return "£" + str(shared["debt"]) if shared.get("debt") else ""


GAME = Game(
    "bastionland",
    (("bastionland.attack", "attack"), ("bastionland.save", "save")),
    menu=lambda table, subject: "attack save" if subject else "",
    each="save",
    brief=_brief,
    able=lambda sheet: not [mark for mark in sheet.get("conditions", ()) if mark in DISABLING],
    summary=_summary,
)
