"""What can be played in EXP."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.games.declare import Game
from shared_rules.table.sheets import SHARED, is_foe, is_seated, read

if TYPE_CHECKING:
    from shared_rules.games.declare import Offer
    from shared_rules.table.entry import Entry
    from shared_rules.table.sheets import Sheet, Table

_PLAIN = "damage-roll ambush sphincter control-factor table-roll generate-attribute"


def _menu(table: Table, subject: str) -> str:
    first = "attack task attribute" if read(table, SHARED, "round") else "task attribute attack"
    return first + (" damage heal award " if subject else " initiative add-foe create ") + _PLAIN


def _brief(sheet: Sheet) -> str:
    if "hps" not in sheet:
        return ""
    return str(sheet["hps"]) + (" HPS" if sheet["hps"] > 0 else " HPS, down")


def _due(table: Table, entry: Entry | None) -> Offer | None:
    if not (entry and "critical_fail" in entry.result.get("flags", ())):
        return None
    earns = is_seated(table, entry.actor) and not is_foe(table[entry.actor])
    return ("award", {"who": entry.actor}) if earns else None


GAME = Game(
    "exp",
    (
        ("exp.attack", "attack"),
        ("exp.task", "task"),
        ("exp.attribute", "attribute"),
        ("exp.initiative", "initiative"),
        ("exp.points", "damage heal award"),
        ("exp.plain", _PLAIN),
        ("exp.joining", "create add-foe"),
    ),
    menu=_menu,
    each="task attribute",
    brief=_brief,
    able=lambda sheet: sheet.get("hps", 1) > 0,
    due=_due,
    assumed={"hps": "none", "hpm": "none", "max_roll": "none"},
)
