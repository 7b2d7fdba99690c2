"""Quick roll: some dice of one size and a modifier. The result appears in place."""

from __future__ import annotations

from typing import TYPE_CHECKING

from micropython import const

from roller.draw.canvas import PITCH, TOP, WIDTH
from roller.draw.large import draw_total
from roller.keys import BACK, LEFT, OK, RIGHT, UP
from roller.screens.base import CLOSE, Screen, go
from shared_rules.dice.quick import ROLL
from shared_rules.games.play import Play
from shared_rules.games.story import signed
from shared_rules.games.telling import tell
from shared_rules.table.entry import Entry

if TYPE_CHECKING:
    from roller.desk import Desk
    from roller.draw.canvas import Canvas
    from roller.screens.base import Route

_SIDES = const((4, 6, 8, 10, 12, 20, 100, 1000))
_MOST_DICE = const(100)
_MOST_MODIFIER = const(999)
_COUNT = const(0)
_SIZE = const(1)
_MODIFIER = const(2)
_CELLS = const(((0, 24), (24, 36), (60, 32), (92, 36)))
_SIDE_WIDTH = const(20)


class Quick(Screen):
    anchor = True

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._field = _SIZE
        self._count, self._sides, self._modifier, self._real = desk.quick
        self._rolls = 0
        self._totals: list[str] = []
        self._why = ""

    def press(self, key: str) -> Route | None:
        if key == BACK:
            self.desk.quick = self._count, self._sides, self._modifier, self._real
            return CLOSE
        if key == OK:
            return self._roll()
        if key in (LEFT, RIGHT):
            self._field = (self._field + (1 if key == RIGHT else -1)) % len(_CELLS)
        else:
            self._change(1 if key == UP else -1)
        return None

    def take_dice(self) -> bool:
        self._real = True
        return True

    def _change(self, step: int) -> None:
        if self._field == _COUNT:
            self._count = max(1, min(_MOST_DICE, self._count + step))
        elif self._field == _SIZE:
            self._sides = _SIDES[(_SIDES.index(self._sides) + step) % len(_SIDES)]
        elif self._field == _MODIFIER:
            self._modifier = max(-_MOST_MODIFIER, min(_MOST_MODIFIER, self._modifier + step))
        else:
            self._real = not self._real

    def _roll(self) -> Route | None:
        expr = (str(self._count) if self._count > 1 else "") + "d" + str(self._sides)
        play = Play(ROLL, {"expr": expr + (signed(self._modifier) if self._modifier else "")})
        if self._real:
            self._totals, self._rolls = [], 0
            return go("rolling", play, True)
        self.desk.shelf.ledger.require_room()
        entry = play.advance({}, self.desk.shelf.source.throw)
        if isinstance(entry, Entry):
            self.desk.record(entry)
            story = tell(entry, ROLL, {})
            self._rolls += 1
            self._totals = [story.verdict] + self._totals[:3]
            self._why = story.title + (": " + story.why[0].rpartition(" =")[0] if story.why else "")
        return None

    def draw(self, canvas: Canvas) -> None:
        # The count shows that a roll happened when it gave the same number again.
        canvas.title("Quick roll", f"#{self._rolls}" if self._rolls else "")
        source = "Real" if self._real else "Auto"
        texts = (self._count, f"d{self._sides}", signed(self._modifier), source)
        for field, (x, width) in enumerate(_CELLS):
            canvas.cell(texts[field], x, TOP + 1, width, field == self._field)
        if not self._totals:
            canvas.centred("◀ ▶ pick   ▲ ▼ change", 30)
            canvas.centred("ok: enter the dice" if self._real else "ok: roll", 42)
            canvas.centred("back: menu", 54)
            return
        draw_total(canvas, self._totals[0], 27, _SIDE_WIDTH, WIDTH - 2 * _SIDE_WIDTH)
        for age, total in enumerate(self._totals[1:]):
            if len(total) <= 3:
                canvas.at_right(total, 26 + age * PITCH)
        canvas.centred(self._why, 56)


SCREEN = Quick
