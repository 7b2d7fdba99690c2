"""An SSD1306 on I2C. A whole frame takes 23 ms, so only the pages that changed are sent."""

from __future__ import annotations

from machine import I2C, Pin
from micropython import const

_ADDRESS = const(0x3C)
_WIDTH = const(128)
_PAGES = const(8)
_COMMANDS = const(b"\x00")
_DATA = const(b"\x40")
_SETUP = (
    b"\xae"  # Off while it is set up.
    b"\xd5\x80\xa8\x3f\xd3\x00\x40"  # The usual clock; 64 rows, not shifted.
    b"\x8d\x14"  # Its own charge pump.
    b"\x20\x02"  # Addressed a page at a time.
    b"\xa1\xc8\xda\x12"  # Upright, as the common modules are wired.
    b"\x81\xcf\xd9\xf1\xdb\x30"  # Contrast, precharge and deselect levels.
    b"\xa4\xa6"  # Show its memory, not inverted.
)
_ON = const(b"\xaf")


class Display:
    def __init__(self, sda: int, scl: int) -> None:
        self._bus = I2C(0, sda=Pin(sda), scl=Pin(scl), freq=400_000)
        self._shown: list[bytearray | None] = [None] * _PAGES

    def show(self, pixels: bytearray) -> bool:
        """Says whether the display answered. One that did not is set up afresh next time."""
        fresh = self._shown[0] is None
        try:
            if fresh:
                self._bus.writeto(_ADDRESS, _COMMANDS + _SETUP)
            for number in range(_PAGES):
                page = pixels[number * _WIDTH : (number + 1) * _WIDTH]
                if page != self._shown[number]:
                    self._bus.writeto(_ADDRESS, _COMMANDS + bytes((0xB0 | number, 0x00, 0x10)))
                    self._bus.writeto(_ADDRESS, _DATA + page)
                    self._shown[number] = page
            if fresh:
                self._bus.writeto(_ADDRESS, _COMMANDS + _ON)
        except OSError:
            self._shown = [None] * _PAGES
            return False
        return True
