"""The account of one entry: its verdict in large type, then why, then what changed."""

from __future__ import annotations

from typing import TYPE_CHECKING

from micropython import const

from roller.draw.canvas import HEIGHT, PITCH, TOP, WIDTH, wrap
from roller.draw.large import draw_total, draw_verdict
from roller.keys import DOWN, UP
from roller.screens.base import Screen
from roller.store.records import HEARD
from shared_rules.games.story import caption
from shared_rules.games.telling import tell, tell_effects
from shared_rules.packing import unpack
from shared_rules.table.entry import EVERYONE, unpack_entry

if TYPE_CHECKING:
    from roller.desk import Desk
    from roller.draw.canvas import Canvas
    from roller.store.ledger import Item

_FIRST_Y = const(27)
_FIRST_LINES = const(3)
_LATER_LINES = const(5)
_WAITING = const(", but waiting for the laptop to work it out.")
_FIRE = const("Suppressive Fire: take cover, or 2 damage")


class Account(Screen):
    warning = ""  # It comes before all the rest.

    def __init__(self, desk: Desk, item: Item) -> None:
        super().__init__(desk)
        self.item = item
        self._seen = desk.shelf.ledger.journal.end
        self._lay_out()

    def refresh(self) -> None:
        """The entry may have been undone or redone in the tracker."""
        ledger = self.desk.shelf.ledger
        for _, kind, body in ledger.journal.after(self._seen):
            entry = unpack_entry(unpack(body)[0]) if kind == HEARD else None
            if entry and entry.target() == self.item.entry.id:
                self.item.undone = bool(entry.undoes())
                self._lay_out()
        self._seen = ledger.journal.end

    def _lay_out(self) -> None:
        desk, item = self.desk, self.item
        self._page = 0
        self._story = tell(item.entry, desk.action(item.entry.action), desk.table())
        secret = item.entry.audience != EVERYONE and self._story.why
        paragraphs = ([] if secret else self._story.why) + tell_effects(item.effects, desk.table())
        # Only its dice are secret. What came of them must not be left for a later page.
        for flag in item.entry.result.get("flags", ()) if secret else ():
            paragraphs.insert(0, _FIRE if flag == "suppressed" else caption(flag))
        if item.undone or item.waiting:
            state = "Undone" if item.undone else "Redone"
            paragraphs.insert(0, state + (_WAITING if item.waiting else "."))
        paragraphs.insert(0, self.warning)
        self._lines = wrap(paragraphs, WIDTH - 7)
        if secret:  # Off the first page, so that the players can be shown that.
            self._lines += [""] * (_FIRST_LINES - len(self._lines)) + ["The GM's dice:"]
            self._lines += wrap(self._story.why, WIDTH - 7)
        # A fourth line is worth more than the hints, which then move to the next page.
        self._first = _FIRST_LINES + (1 if len(self._lines) > _FIRST_LINES else 0)
        rest = len(self._lines) - _FIRST_LINES
        self._pages = 1 + max(0, rest + _LATER_LINES - 1) // _LATER_LINES

    def turn_page(self, key: str) -> None:
        if key in (UP, DOWN):
            self._page = max(0, min(self._pages - 1, self._page + (1 if key == DOWN else -1)))

    def draw_account(
        self, canvas: Canvas, aside: str, hints: tuple[str, str, str], urgent: bool = False
    ) -> None:
        """The hints are on the last page. If it is `urgent`, the last of them is on every page."""
        canvas.title(self._story.title, aside, self._page > 0)
        if self._page:
            start = _FIRST_LINES + (self._page - 1) * _LATER_LINES
            start = max(0, min(start, len(self._lines) - _LATER_LINES))
            canvas.lines(self._lines[start : start + _LATER_LINES], TOP - 1)
        elif not self._lines and self._story.verdict.isdigit():
            draw_total(canvas, self._story.verdict, 19, 0, WIDTH)
        else:
            draw_verdict(canvas, self._story.verdict, TOP - 1)
            canvas.lines(self._lines[: _FIRST_LINES if urgent else self._first], _FIRST_Y)
        if self._page + 1 == self._pages:
            canvas.hints(*hints)
        elif urgent:
            canvas.hints("▼ more", "" if hints[2] else hints[1], hints[2])
        else:
            canvas.at_right("▼", HEIGHT - PITCH - 1)
