"""Takes one number for several real dice: their total, or the highest of them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from micropython import const

from handheld.screens.face_picker import EACH_DIE, ROLL_ALL, FacePicker
from shared_rules.dice.die import HIGHEST, SUMMED, Die
from shared_rules.dice.entered_totals import Bulk, spread

if TYPE_CHECKING:
    from typing import Any

    from handheld.ui.canvas import Canvas
    from shared_rules.dice.die import Thrown

_LARGEST_GRID = const(20)


def picker_for_total(thrown: Thrown, dice: list[Die]) -> TotalEntry:
    """Returns a picker that corrects one number, which was entered for the first of these dice."""
    return TotalEntry(Bulk(thrown[2] & (SUMMED | HIGHEST), dice[: len(spread([thrown]))]), True)


class TotalEntry(FacePicker):
    """A picker whose `press` returns the whole item to log, and not a face."""

    def __init__(self, bulk: Bulk, fixing: bool) -> None:
        self._bulk: Any = bulk
        self._mark, self._dice = bulk.mark, bulk.dice
        self._wrong = ""
        low, high = bulk.low, bulk.high
        self._round = 10 ** len(str(high))  # What a picker makes of all zeros.
        if bulk.mark != SUMMED:
            die = Die(high)
        elif high - low < _LARGEST_GRID:
            die = Die(high - low + 1, "", tuple(range(low, high + 1)))
        else:
            die = Die(self._round)
        super().__init__(die, [] if fixing else [EACH_DIE, ROLL_ALL], False)

    def suspend(self) -> None:
        self._bulk = None

    def resume(self) -> None:
        self._bulk = Bulk(self._mark, self._dice)

    def press(self, key: str) -> Any:
        picked, bulk = super().press(key), self._bulk
        if self.digits:
            self._wrong = ""
        if type(picked) is not int:
            return picked
        if bulk.low <= picked <= bulk.high:
            return bulk.thrown(picked)
        self._wrong = f"{picked % self._round} is not {bulk.low} to {bulk.high}"
        return None

    def draw(self, canvas: Canvas, note: str) -> None:
        bulk = self._bulk
        asked = f"Total, {bulk.low} to {bulk.high}"
        if bulk.mark != SUMMED:
            asked = "Highest of " + (bulk.name if len(bulk.name) < 13 else str(len(bulk.dice)))
        super().draw(canvas, self._wrong or note or asked)
