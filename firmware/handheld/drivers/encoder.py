"""A rotary encoder whose two contacts close in turn, and are both open at each click."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from machine import Pin
from micropython import const

if TYPE_CHECKING:
    from typing import Any

# Where each state of the contacts, 2 * A + B, comes in a clockwise click. A closes first.
_ORDER = const(b"\2\1\3\0")


class Part:
    def __init__(self, first: int, second: int) -> None:
        self._pins = [Pin(number, Pin.IN, Pin.PULL_UP) for number in (first, second)]
        self._at = self._steps = 0
        # Clicks. Only the interrupt writes the first and only `take` the second, so none is lost.
        self._added = self._taken = 0
        options: dict[str, Any] = {"trigger": Pin.IRQ_FALLING | Pin.IRQ_RISING}
        if sys.platform == "rp2":
            options["hard"] = True
        for pin in self._pins:
            pin.irq(self.on_edge, **options)

    def on_edge(self, pin: Pin) -> None:
        """Counts a step, so a bounce cancels itself out.

        As a hard interrupt, it must not allocate.
        """
        at = _ORDER[2 * self._pins[0].value() + self._pins[1].value()]
        moved, self._at = (at - self._at) % 4, at
        if moved % 2:  # After two steps at once there is no telling which way it went.
            self._steps += 2 - moved
        if not at:
            self._added += (self._steps > 1) - (self._steps < -1)
            self._steps = 0

    def take(self) -> int:
        """Takes one click, and returns 1 for clockwise, -1 for the other way, or 0 for none."""
        ahead = self._added - self._taken
        step = (ahead > 0) - (ahead < 0)
        self._taken += step
        return step

    def close(self) -> None:
        for pin in self._pins:
            pin.irq(None)
