"""Locks and unlocks a shared handheld. It starts locked."""

from __future__ import annotations

from typing import TYPE_CHECKING

from micropython import const

from handheld.ui.player_access import PlayerAccess
from shared_rules.on_demand import on_demand

if TYPE_CHECKING:
    from handheld.ui.context import AppContext

_IDLE_MS = const(20_000)
_FREE_TRIES = const(3)
_PAUSE_MS = const(10_000)  # For each wrong code beyond those,
_LONGEST_MS = const(60_000)  # but the GM must not be shut out for long by someone's fiddling.


class GmLock:
    def __init__(self, context: AppContext) -> None:
        self._context = context
        self._wrong = 0
        self._pressed_at = self._wrong_at = context.board.now()
        self.close()

    def close(self) -> None:
        self._context.access = PlayerAccess(self._context, False)

    @on_demand
    def paused(self) -> bool:
        """Returns whether codes are being refused for a while, after too many wrong ones."""
        span_ms = min(_LONGEST_MS, (self._wrong + 1 - _FREE_TRIES) * _PAUSE_MS)
        return self._context.board.within(span_ms, self._wrong_at)

    @on_demand
    def open(self, code: str) -> bool:
        if self.paused():
            return False
        if code != self._context.store.identity.get("code"):
            self._wrong, self._wrong_at = self._wrong + 1, self._context.board.now()
            return False
        self._wrong, self._context.access = 0, None
        return True

    def watch(self, key: str | None) -> None:
        """Locks the handheld once it has been left alone between rolls."""
        context = self._context
        if key:
            self._pressed_at = context.board.now()
        if context.access or context.board.within(_IDLE_MS, self._pressed_at):
            return
        if context.screens.stack[-1].route.name in ("home", "party", "quick_roll"):
            self.close()
            context.screens.refresh()
            context.changed = True
