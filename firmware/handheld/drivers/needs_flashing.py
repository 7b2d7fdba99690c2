"""Stands in as main.py while the firmware is not whole, and says so to the user and the laptop.

It can import nothing of the firmware, so `dicetower flash` adds a call with the display's wiring.
"""

import sys


def show(address: int, sda: int, scl: int, sh1106: bool, flip: bool) -> None:
    from framebuf import MONO_VLSB, FrameBuffer
    from machine import I2C, Pin

    pixels = bytearray(1024)
    frame = FrameBuffer(pixels, 128, 64, MONO_VLSB)
    for row, line in enumerate(("Needs flashing", "", "Plug in, and run", "dicetower flash")):
        frame.text(line, 0, 8 + 12 * row, 1)
    bus = I2C(
        sda >> 1 & 1 if sys.platform == "rp2" else 0, sda=Pin(sda), scl=Pin(scl), freq=400_000
    )
    power = b"\xad\x8b" if sh1106 else b"\x8d\x14\x20\x02"
    bus.writeto(address, b"\x00\xae" + power + (b"\xa0\xc0" if flip else b"\xa1\xc8"))
    for page in range(8):
        bus.writeto(address, bytes((0, 0xB0 | page, 2 * sh1106, 0x10)))
        bus.writeto(address, b"\x40" + pixels[128 * page : 128 * page + 128])
    bus.writeto(address, b"\x00\xaf")


def wait(sda: int, scl: int, sh1106: bool, flip: bool) -> None:
    for address in (0x3C, 0x3D):
        try:
            show(address, sda, scl, sh1106, flip)
            break
        except Exception:
            pass  # With no display, the laptop is still told.
    while sys.stdin.readline():
        print("dicetower: needs flashing")
