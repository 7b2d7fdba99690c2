"""A passive piezo. A note is played to its end at once, so a busy main loop cannot leave it on."""

from __future__ import annotations

import time

from machine import PWM, Pin
from micropython import const

_HALF = const(32768)


class Part:
    def __init__(self, number: int) -> None:
        self._number = number
        self._output = PWM(Pin(number), freq=1000, duty_u16=0)

    def play(self, freq: int, span_ms: int) -> None:
        try:
            self._output.freq(freq)
            self._output.duty_u16(_HALF)
            time.sleep_us(1000 * span_ms)
        finally:  # Also for Ctrl-C.
            self._output.duty_u16(0)

    def close(self) -> None:
        self._output.deinit()
        Pin(self._number, Pin.IN)  # A Pico's output would stay at whichever level it had.
