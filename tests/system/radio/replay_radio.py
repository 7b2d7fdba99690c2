"""Runs under MicroPython: replays one boot of a handheld that has a radio.

usage: micropython replay_radio.py IMAGE STACK < recording

It prints a digest of the screen and the serial output each time that the firmware rests, and the
notifications each time that the laptop takes some.
"""

import binascii
import hashlib
import sys

from bluetooth import Air, Stack
from flash_chip import Chip, mount
from unix_handheld import Handheld

image, flavour = sys.argv[1:]
mount(Chip(image))
handheld = Handheld(lambda: 100_000)
handheld.power_on()
air = Air(flavour)
sys.modules["bluetooth"] = Stack(air)
sys.modules["sys"].platform = "rp2" if flavour == "btstack" else "esp32"

for line in sys.stdin:
    step, *args = line.split()
    if step == "write":
        air.write(int(args[0]), int(args[1]), binascii.unhexlify(args[2]))
    elif step == "connect":
        air.connect(None)
    elif step in ("disconnect", "exchange_mtu"):
        getattr(air, step)(*map(int, args))
    elif step == "take":
        print("sent:" + binascii.hexlify(b"".join([each[2] for each in air.take()])).decode())
    elif handheld.take(line):
        digest = hashlib.sha256(bytes(handheld.board.panel.shown()) + handheld.board.port.receive())
        print(binascii.hexlify(digest.digest()[:6]).decode())
