"""Runs under MicroPython: plays a recording on littlefs, and counts the blocks that it erases.

usage: micropython count_erases.py IMAGE PROGRAM_BYTES < recording

Each time that the firmware rests, this prints a digest of its screen and its serial output, and
the erases so far.
"""

import hashlib
import sys

from flash_chip import Chip, mount
from unix_handheld import Handheld


class CountingChip(Chip):
    erases = 0

    def erase(self, block: int) -> None:
        self.erases += 1
        super().erase(block)


image, program_bytes = sys.argv[1:]
chip = CountingChip(image)
mount(chip, int(program_bytes))
handheld = Handheld(program_bytes=int(program_bytes))
for line in sys.stdin:
    if line.startswith("boot"):
        handheld.power_on()
    if handheld.take(line):
        seen = hashlib.sha256(handheld.board.panel.pixels() + handheld.board.port.receive())
        print(seen.digest()[:6].hex(), chip.erases)
