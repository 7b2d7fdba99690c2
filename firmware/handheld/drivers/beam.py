"""A break-beam across the chute. A die is through it in milliseconds, so it needs an interrupt."""

from __future__ import annotations

import sys
from time import ticks_diff, ticks_ms
from typing import TYPE_CHECKING

from machine import Pin
from micropython import const

if TYPE_CHECKING:
    from typing import Any

_SETTLE_MS = const(1500)  # Dice that follow each other this closely are one drop.


class Part:
    def __init__(self, number: int) -> None:
        self._added = 0
        self._edge_at = ticks_ms()
        self._pins = Pin(number, Pin.IN, Pin.PULL_UP)
        # Both edges, as some receivers go low when the beam is broken and others go high.
        options: dict[str, Any] = {"trigger": Pin.IRQ_FALLING | Pin.IRQ_RISING}
        if sys.platform == "rp2":
            options["hard"] = True
        self._pins.irq(self.on_edge, **options)

    def on_edge(self, pin: Pin) -> None:
        """Notes a drop. This may run as a hard interrupt, so it must not allocate."""
        now = ticks_ms()
        if not 0 <= ticks_diff(now, self._edge_at) < _SETTLE_MS:
            self._added = 1
        self._edge_at = now

    def take(self) -> int:
        """Returns 1 if dice have dropped since the last call, or else 0."""
        if not self._added:
            return 0
        self._added = 0
        return 1

    def close(self) -> None:
        self._pins.irq(None)
