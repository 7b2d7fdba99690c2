"""The log, newest first. Only one page is in memory, however long the log is."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roller.draw.canvas import ROWS, TOP
from roller.keys import BACK, DOWN, LEFT, OK, RIGHT, UP
from roller.screens.base import CLOSE, Screen, go
from roller.store.past import newest_first
from shared_rules.games.telling import tell

if TYPE_CHECKING:
    from roller.desk import Desk
    from roller.draw.canvas import Canvas
    from roller.screens.base import Route
    from roller.store.past import Verdicts


class History(Screen):
    anchor = True

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._starts: list[int] = []  # The cursor that each page after the first lies before.
        self._undone: Verdicts = {}
        self._rows: list[tuple[int, str, str, bool]] = []
        self._more = False
        self._at = 0
        self._state: object = None  # What the rows were read from.
        self._seen = desk.shelf.ledger.journal.end

    def refresh(self) -> None:
        ledger = self.desk.shelf.ledger
        state = ledger.journal.end, ledger.revision, ledger.given_up, not self.desk.guard
        if self._rows and self._state == state:
            return
        if self._seen != ledger.journal.end:
            for item in newest_first(ledger, ledger.journal.end, self._undone):
                if item.cursor < self._seen:
                    break
            self._seen = ledger.journal.end
        was_on = self._rows[self._at][0] if self._rows else None
        self._rows, self._more = [], False
        before = self._starts[-1] if self._starts else self._seen
        for item in newest_first(ledger, before, self._undone):
            if self.desk.guard and self.desk.guard.hides(item):
                continue
            if len(self._rows) == ROWS:
                self._more = True
                break
            story = tell(item.entry, self.desk.action(item.entry.action), self.desk.table())
            if item.cursor == was_on and self._at:
                self._at = len(self._rows)
            verdict = story.verdict.replace("Critical ", "Crit ")
            self._rows.append((item.cursor, story.title, verdict, item.undone))
        if ledger.given_up and len(self._rows) == ROWS:
            self._more = True
        elif ledger.given_up:  # Nothing lies before its cursor, so `ok` opens nothing.
            self._rows.append((-1, f"{ledger.given_up} older given up", "", False))
        self._at, self._state = max(0, min(self._at, len(self._rows) - 1)), state

    def press(self, key: str) -> Route | None:
        if key == BACK or not self._rows:
            return CLOSE
        if key == OK:
            ledger = self.desk.shelf.ledger
            for item in newest_first(ledger, self._rows[self._at][0] + 1, self._undone):
                return go("recall", item, False)
        elif key == DOWN and self._at + 1 < len(self._rows):
            self._at += 1
        elif key == UP and self._at:
            self._at -= 1
        elif key in (DOWN, RIGHT) and self._more:
            self._turn(self._starts + [self._rows[-1][0]], 0)
        elif key in (UP, LEFT) and self._starts:
            self._turn(self._starts[:-1], ROWS - 1 if key == UP else 0)
        return None

    def _turn(self, starts: list[int], at: int) -> None:
        self._starts, self._rows, self._at = starts, [], at
        self.refresh()

    def draw(self, canvas: Canvas) -> None:
        page = ("◀ " if self._starts else "") + str(len(self._starts) + 1)
        paged = self._starts or self._more
        canvas.title("History", page + (" ▶" if self._more else "") if paged else "")
        if not self._rows:
            canvas.centred("Nothing rolled yet", TOP + 18)
        for slot, (_, title, verdict, struck) in enumerate(self._rows):
            canvas.row(slot, title, verdict, slot == self._at, struck)


SCREEN = History
