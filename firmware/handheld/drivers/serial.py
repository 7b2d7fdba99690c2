"""The serial port, which the app shares with the REPL."""

from __future__ import annotations

import select
import sys
from typing import TYPE_CHECKING

from micropython import const

from shared_rules.on_demand import on_demand

if TYPE_CHECKING:
    from typing import Any

_MOST_AT_ONCE = const(256)  # A flood of input must not keep the buttons waiting.


class Serial:
    @on_demand
    def __init__(self) -> None:
        streams: Any = sys
        self._input = streams.stdin.buffer
        self._output = streams.stdout.buffer
        self._poll = select.poll()
        self._poll.register(streams.stdin, select.POLLIN)

    def ready(self) -> bool:
        """Returns whether input is waiting.

        It uses `ipoll`, which unlike `poll` leaves no garbage.
        """
        for _ in self._poll.ipoll(0):
            return True
        return False

    def read(self) -> bytes:
        """Returns the bytes that have arrived.

        It reads them singly, as a larger read would block.
        """
        if not self.ready():
            return b""
        data = bytearray()
        while len(data) < _MOST_AT_ONCE and self.ready():
            data.extend(self._input.read(1))
        return bytes(data)

    def write(self, data: bytes) -> None:
        self._output.write(data)
