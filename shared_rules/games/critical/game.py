"""What can be played in Critical."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.games.declare import Game
from shared_rules.table.sheets import is_foe

if TYPE_CHECKING:
    from shared_rules.table.sheets import Sheet


def _brief(sheet: Sheet) -> str:
    wounds: int = sheet.get("wounds", 0)
    if is_foe(sheet):
        return "{}/{} wounds".format(wounds, sheet.get("health", 0))
    exhausted = "exhausted" in sheet.get("conditions", ())
    cards = min(2, wounds + len(sheet.get("statuses", ())) + int(exhausted))
    return "●" * cards + "○" * (2 - cards)


def _summary(shared: Sheet) -> str:
    return "Hero " + str(shared.get("hero_tokens", 0))


GAME = Game(
    "critical",
    (("critical.check", "check"),),
    menu=lambda table, subject: "check" if subject and not is_foe(table[subject]) else "",
    each="check",
    brief=_brief,
    able=lambda sheet: "out" not in sheet.get("conditions", ()),
    summary=_summary,
)
