"""The main loop: a press, the laptop's turn, a redraw, and tidying when all is quiet."""

from __future__ import annotations

import gc
from typing import TYPE_CHECKING

from roller.desk import Desk
from roller.draw.canvas import Canvas
from roller.link import Link
from roller.navigator import Navigator
from roller.screens.base import go
from roller.store.faults import Faults, trace_of
from roller.store.shelf import Shelf
from roller.sync import Sync
from shared_rules.packing import pack
from shared_rules.refusal import Refusal

if TYPE_CHECKING:
    from roller.board.assembly import Board

_QUIET_MS = 1500


class App:
    def __init__(self, board: Board) -> None:
        self.canvas = Canvas()
        self._board = board
        self._work: _Running | _Stuck
        try:
            self._work = _Running(board, self.canvas)
        except Exception as error:
            self._work = _Stuck(board, self.canvas, error)

    def run(self) -> None:
        """Only Ctrl-C ends this: KeyboardInterrupt is not an Exception."""
        while True:
            try:
                busy = self._work.step()
            except Exception as error:
                busy = self._work.recover(error)
            if not busy:
                self._board.rest()


class _Running:
    def __init__(self, board: Board, canvas: Canvas) -> None:
        self._board = board
        self._canvas = canvas
        self._shelf = Shelf(board.noise())
        self._faults = Faults(self._shelf.run)
        self._desk = Desk(self._shelf)
        self._sync = Sync(self._desk, self._faults, board.name)
        self._link = Link(board, self._sync.handle)
        self._screens = Navigator(self._desk)
        self._screens.follow(go("quick"))
        self._campaign = self._shelf.campaign
        self._revision = 0
        self._stale = True
        self._failing = False
        self._busy_at = board.now()
        if self._shelf.ledger.damaged:
            self._faults.keep("Stored data was damaged. What could be read has been kept.")
            self._screens.tell("Damaged", "Some stored data could not be read. Sync to mend it.")

    def step(self) -> bool:
        """Does a little of whatever is due, and says whether there may be more."""
        key = self._board.buttons.take()
        if key:
            self._stale = True
            self._desk.follow_game()
            self._shelf.source.stir(str(self._board.buttons.noise).encode())
            self._screens.follow(self._screens.top().press(key))
            self._revision = self._shelf.ledger.revision
            self._tell_laptop()
        talking = self._link.serve()
        self._follow_table()
        self._draw()
        self._desk.follow_game()
        if key or talking:
            self._busy_at = self._board.now()
        elif not self._board.within(_QUIET_MS, self._busy_at):
            self._busy_at = self._board.now()
            self._shelf.ledger.tidy()
        self._failing = False
        return bool(key or talking)

    def _tell_laptop(self) -> None:
        if self._sync.listening and (self._shelf.ledger.waiting or self._faults.kept):
            self._sync.listening = False
            self._link.nudge()

    def _follow_table(self) -> None:
        if self._campaign == self._shelf.campaign and self._revision == self._shelf.ledger.revision:
            return
        left, self._campaign = self._campaign, self._shelf.campaign
        self._revision = self._shelf.ledger.revision
        self._stale = True
        self._desk.follow_game()
        if left and left != self._campaign:
            self._screens.leave_campaign()
        self._screens.top().refresh()

    def _draw(self) -> None:
        waiting = self._shelf.ledger.waiting
        if self._sync.greeted and self._link.alive():
            status = "●"
        else:
            status = "▲" + str(waiting) if waiting and self._campaign else ""
        if self._stale or status != self._canvas.status:
            self._stale = False
            self._canvas.start(status)
            self._screens.top().draw(self._canvas)
            if not self._board.display.show(self._canvas.pixels):
                self._faults.keep("The display does not answer. Check its wiring.")

    def recover(self, error: Exception) -> bool:
        """Shows what went wrong, unless showing the last error is what went wrong."""
        again, self._failing = self._failing, True
        try:
            if isinstance(error, Refusal):
                self._desk.abandon()
                self._screens.follow(go("notice", "", [str(error)], leave=self._leaving()))
            else:
                self._screens.go_home()
                gc.collect()
                self._faults.keep(trace_of(error))
                self._screens.tell("Error", repr(error)[:50] + ". Saved rolls are safe.")
                self._desk.abandon()
            self._tell_laptop()
        except Exception as second:
            self._screens.go_home()
            self._screens.tell("Error", str(second)[:100])
        self._stale = not again
        return not again

    def _leaving(self) -> int:
        return 1 if self._screens.top().passing else 0


class _Stuck:
    """Storage cannot be opened. Nothing is rolled that could not be saved, and nothing is wiped."""

    def __init__(self, board: Board, canvas: Canvas, error: Exception) -> None:
        cause = str(error) if isinstance(error, Refusal) else f"It cannot start: {error!r}"
        self._link = Link(board, lambda request: pack({"error": "stuck", "message": cause}))
        canvas.start("")
        canvas.notice("Stopped", [cause])
        board.display.show(canvas.pixels)

    def step(self) -> bool:
        return self._link.serve()

    def recover(self, error: Exception) -> bool:
        return False
