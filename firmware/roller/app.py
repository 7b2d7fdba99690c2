"""The main loop: a press, the laptop's turn, a redraw, and tidying when all is quiet."""

from __future__ import annotations

from typing import TYPE_CHECKING

from micropython import const

from roller.board import HAS_RADIO
from roller.board.display import BRIGHT
from roller.desk import Desk
from roller.draw.canvas import Canvas
from roller.keys import OK
from roller.links import Links
from roller.navigator import Navigator
from roller.screens.base import go
from roller.store.ledger import Full
from roller.store.shelf import Shelf
from shared_rules.games import play  # noqa: F401  Rules and screens must share its classes.
from shared_rules.refusal import Refusal
from shared_rules.table import memo
from shared_rules.table.sheets import SHARED, read

if TYPE_CHECKING:
    from roller.board.assembly import Board
    from roller.link import Link
    from roller.modules import Modules

_REST_MS = const(200)
_SHORT_REST_MS = const(10)
_LULL_MS = const(100)
_PAUSE_MS = const(400)
_QUIET_MS = const(1500)
_LITTER = const(24)  # How many small steps may pass between two collections.
# By the display's level, how long after the last press it drops to the next. Dim can be read.
_IDLE_MS = const((0, 600_000, 120_000))
_ENOSPC = const(28)
_NO_RULES = const(("testing", "parting"))  # Screens that go on while the game is not loaded.


class App:
    def __init__(self, board: Board, modules: Modules) -> None:
        self._canvas = Canvas(modules.tight)
        self._board = board
        self._modules = modules
        self._game_code: list[str] = []
        self._revision = 0
        self._waiting = (0, "")
        self._stale = self._waking = True
        self._litter = _LITTER
        self._failing = self._warned = False
        self._busy_at = self._pressed_at = self._talked_at = board.now()
        self._stuck: Link | None = None
        try:
            self._start()
        except Exception as error:
            from roller.stuck import stay_stuck

            self._stuck = stay_stuck(board, self._canvas, error)

    def _start(self) -> None:
        memo.start()
        self._shelf = shelf = Shelf(self._board.noise(), self._board.chip)
        self._campaign = shelf.campaign
        self._desk = Desk(shelf, self._modules, self._board)
        self._screens = Navigator(self._desk, self._modules)
        self._links = Links(self._board, self._desk, self._screens)

    def _wake(self) -> None:
        try:
            if not self._modules.tight:
                self._modules.expect(None)
                self._follow_game()
        finally:
            self._waking = False

        from roller.waking import first_routes

        for route in first_routes(self._desk):
            self._screens.follow(route)
            self._follow_game()
        self._draw()
        self._modules.sweep(True)  # What only a start needs.

    def run(self) -> None:
        """Only Ctrl-C ends this: KeyboardInterrupt is not an Exception."""
        while True:
            try:
                busy = self._stuck.serve() if self._stuck else self._step()
            except Exception as error:
                busy = self._recover(error)
            if not busy:
                self._rest()

    def _rest(self) -> None:
        """Only a button or the cable ends a rest. The radio and the parts have to be looked at."""
        if not self._in_lull():
            self._board.rest(1)
        elif HAS_RADIO or self._board.parts:
            self._board.rest(_SHORT_REST_MS)
        else:
            self._litter += 1  # Even a step that does nothing brings a collection nearer.
            self._board.rest(_REST_MS)

    def _step(self) -> bool:
        """Does a little of whatever is due, and says whether there may be more."""
        self._follow_role()
        if self._waking:
            self._wake()
        key = self._take()
        if key:
            self._modules.get_to_work()
            if key == OK:  # Only this one rolls, so the others need not wait to be stirred in.
                self._stir()
            # In one expression, MicroPython's stack would keep a closed screen's code alive.
            route = self._screens.top().press(key)
            if route and self._modules.tight:
                self._canvas.forget()
            self._screens.follow(route)
            self._follow_role()
            self._revision = self._shelf.ledger.revision
            if self._campaign != self._shelf.campaign:
                self._follow_table()
            elif not self._desk.game:
                self._follow_game()
            if self._shelf.ledger.short and not self._warned:
                from roller.warnings import warn_of_flash

                self._warned = warn_of_flash(self._screens)
            self._links.tell_laptop()
            self._draw()
            if key != OK:
                self._stir()
        if self._desk.lock:
            self._desk.lock.watch(key, self._screens)
        self._follow_game()
        if self._modules.tight:
            memo.start()
        talking = self._links.serve()
        self._follow_table()
        self._draw()
        screen = self._screens.top()
        pondering = not key and screen.ponder()
        if screen.changed:
            screen.changed, self._stale = False, True
            self._draw()
        quiet = not (key or talking or self._board.within(_QUIET_MS, self._busy_at))
        if key or talking or quiet:
            self._busy_at = self._board.now()
        if key or quiet:
            self._shelf.ledger.tidy(quiet)
        self._modules.sweep()
        self._failing = False
        if talking:
            self._modules.get_to_work()
            self._talked_at = self._board.now()
        self._litter += _LITTER if key or pondering else talking
        return bool(key or talking or pondering) or (self._in_lull() and self._prepare())

    def _in_lull(self) -> bool:
        """Whether a laptop that was talking seems to have finished."""
        return not self._board.within(_LULL_MS, self._talked_at)

    def _prepare(self) -> bool:
        """Does one thing that the next press would otherwise wait for. Says whether it did."""
        # Any other screen may be using code that has been swept, which would be loaded twice.
        pausing = self._screens.top().anchor and not self._board.within(_PAUSE_MS, self._pressed_at)
        if self._litter < _LITTER and not (pausing and self._modules.load_ahead()):
            return False
        self._litter = 0
        if not self._modules.tight:
            for screen, _, _ in self._screens.stack[:-1]:
                screen.foresee()
        if self._board.buttons.ready():
            self._litter = _LITTER
        else:
            self._modules.collect()
        return True

    def _stir(self) -> None:
        self._shelf.source.stir(b"%d" % self._board.buttons.noise)

    def _take(self) -> str | None:
        """The next press, unless all that it does is wake the display."""
        board, screens = self._board, self._screens
        key = board.buttons.stuck()
        if key:
            from roller.warnings import warn_of_button

            self._stale |= warn_of_button(self._desk, screens, key)
        display, key = board.display, screens.top().cue or board.buttons.take()
        if board.parts:
            key = board.parts.take(key, screens)
        if key is not None:
            if not display.level:
                key = None
                board.buttons.forget()
            self._pressed_at, display.level, self._stale = board.now(), BRIGHT, True
        while display.level and not board.within(_IDLE_MS[display.level], self._pressed_at):
            display.level -= 1
            self._stale = True
        return key

    def _follow_role(self) -> None:
        if self._desk.role != self._shelf.role():
            from roller.roles import take_role

            self._stale = True
            take_role(self._desk, self._screens, self._modules)

    def _follow_game(self) -> None:
        """Loads the campaign's rules. Quick rolls and tests of a die need none, and go on."""
        game, branch = read(self._desk.table(), SHARED, "game", ""), self._screens.branch()
        busy = branch in ("quick", "notice") or self._screens.stack[-1][2] in _NO_RULES
        if game != self._desk.game_name and not busy:
            self._screens.go_home()  # The rules must not rest on code that a screen holds.
            self._desk.drop_game()
            self._desk.game_name = game
            self._stale = True
            self._modules.release(self._game_code)
            self._modules.sweep(not self._waking)
            self._game_code = self._modules.hold(self._desk.load_game, game)
            self._modules.expect(self._desk.game)
            if branch in ("party", "campaigns"):
                self._screens.follow(go(branch))

    def _follow_table(self) -> None:
        shelf = self._shelf
        if self._campaign != shelf.campaign or self._revision != shelf.ledger.revision:
            left, self._campaign = self._campaign, shelf.campaign
            self._revision = shelf.ledger.revision
            self._stale, self._litter = True, _LITTER
            if left != self._campaign:
                self._links.forget_greetings()
            if left and left != self._campaign:
                from roller.screens.parting import leave_campaign

                leave_campaign(self._screens)
            self._follow_role()
            self._follow_game()
            if self._desk.guard:
                self._desk.guard.review(self._screens)
            self._screens.top().refresh()

    def _draw(self) -> None:
        ledger = self._shelf.ledger
        if self._links.in_touch():
            status = "●"
        elif ledger.short:
            status = "▲Full"
        else:
            if self._waiting[0] != ledger.waiting:  # Making a text is slow.
                self._waiting = ledger.waiting, f"▲{ledger.waiting}" if ledger.waiting else ""
            status = self._waiting[1] if self._campaign else ""
        if self._desk.lock and not self._desk.guard:
            status = "GM " + status if status else "GM"
        if self._stale or status != self._canvas.status:
            self._stale = False
            self._canvas.start(status)
            self._screens.top().draw(self._canvas)
            self._canvas.finish()
            if not self._board.display.show(self._canvas.pixels):
                self._shelf.keep_fault("The display does not answer. Check its wiring.")

    def _recover(self, error: Exception) -> bool:
        """Shows what went wrong, unless showing the last error is what went wrong."""
        again, self._failing = self._failing, True
        if self._stuck:
            return False
        try:
            if isinstance(error, Full) or (isinstance(error, OSError) and error.args[0] == _ENOSPC):
                if self._screens.stack[-1][2] != "full":  # What is open stays, with its dice.
                    self._screens.follow(go("full"))
                self._stale = True
                return not again
            if isinstance(error, Refusal):
                self._screens.refuse(str(error))
            else:
                self._screens.go_home()
                self._modules.sweep(True)
                self._screens.tell("Error", "Saved rolls are safe.", repr(error)[:100])
                self._shelf.keep_fault(error)
            self._desk.abandon()
            self._links.tell_laptop()
        except Exception:
            self._desk.unfinished = None  # Flash or memory has run out, and the screen says so.
        self._stale = not again
        return not again
