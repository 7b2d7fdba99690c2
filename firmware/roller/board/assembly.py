"""The parts of one handheld, and its clock."""

from __future__ import annotations

import os
import sys
import time
from binascii import hexlify
from typing import TYPE_CHECKING

import machine

# These two are held with this module, though it is settings.py that makes them.
from roller.board.buttons import Buttons
from roller.board.display import Display
from roller.board.serial import Serial

if TYPE_CHECKING:
    from typing import Any

    from roller.parts import Parts


class Board:
    buttons: Buttons
    display: Display
    gauge: int | None  # The pin that reads half the battery's voltage.
    faults: list[str]  # What was wrong with board.json when it started.

    def __init__(self) -> None:
        from roller.board.settings import start

        self.name: str = getattr(sys.implementation, "_machine", sys.platform)
        self.chip = hexlify(machine.unique_id()).decode()
        self.serial = Serial()
        self.parts: Parts | None = None
        start(self)

    def noise(self) -> bytes:
        return os.urandom(32) + machine.unique_id() + str(time.ticks_us()).encode()

    def battery(self) -> int | None:
        """Percent. Only a board with a gauge wired to it gives a figure that means anything."""
        from roller.board.battery import percent

        return None if self.gauge is None else percent(self.gauge)

    def now(self) -> Any:
        """A moment, for `within`. The clock wraps, so moments cannot be compared."""
        return time.ticks_ms()

    def within(self, span_ms: int, moment: Any) -> bool:
        return 0 <= time.ticks_diff(time.ticks_ms(), moment) < span_ms

    def since(self, moment: Any) -> int:
        """Milliseconds. After six days it wraps round to below 0."""
        return time.ticks_diff(time.ticks_ms(), moment)

    def rest(self, span_ms: int) -> None:
        """A press or a byte on the cable ends it within a millisecond."""
        for _ in range(span_ms):
            time.sleep_ms(1)
            if self.buttons.ready() or self.serial.ready():
                break
