"""Gives an emulated Pico a smaller heap, by changing where MicroPython is told that it ends.

The collector then has no more to scan than on a board with that much. Ballast would be scanned.
"""

from __future__ import annotations

import struct
from typing import TYPE_CHECKING

from emulation import repl

if TYPE_CHECKING:
    from emulation.pico import Pico

_RAM_START, _HEAP_END = 0x2000_0000, 0x2004_0000
_CODE_BYTES = 0x8_0000
_BLOCK_BYTES = 16
_WITH_TABLES = 1 + 3 / 8 / _BLOCK_BYTES  # The collector keeps three bits for each block.
_SLACK_BYTES = 256  # A stale pointer on the stack can keep a few blocks alive.
_PROBE = "import gc; gc.collect(); free = gc.mem_free()"


def limit_heap(pico: Pico, free: int) -> None:
    """Leaves `free` bytes, give or take 256, at the start of main.py. Restart it afterwards.

    That is measured after its boot.py, if it has one. Its files stay as they are.
    """
    flash = pico.read_flash()
    at = _find_end(flash)
    repl.interrupt(pico)
    repl.write_file(pico, "main.py", _PROBE)
    surplus = _free_at_start(pico) - free
    if surplus < 0:
        raise ValueError(f"The Pico has only {free + surplus:,} bytes free")
    end = _HEAP_END - round(surplus * _WITH_TABLES / _BLOCK_BYTES) * _BLOCK_BYTES
    code = flash[:at] + struct.pack("<I", end)
    pico.write_flash(code + pico.read_flash()[len(code) :])
    if abs((found := _free_at_start(pico)) - free) > _SLACK_BYTES:
        raise ValueError(f"The Pico has {found:,} bytes free instead of {free:,}")
    pico.write_flash(code + flash[len(code) :])
    pico.received.clear()


def _find_end(flash: bytes) -> int:
    """Finds gc_init's second argument among main's constants: it lies next to the first."""
    words = struct.unpack_from(f"<{_CODE_BYTES // 4}I", flash)
    found = [
        4 * at
        for at, word in enumerate(words)
        if word == _HEAP_END
        and any(_RAM_START < near < _HEAP_END for near in words[at - 1 : at + 2])
    ]
    if len(found) != 1:
        raise ValueError(f"This image has {len(found)} places that look like the end of its heap")
    return found[0]


def _free_at_start(pico: Pico) -> int:
    pico.restart()
    pico.run(1000)
    repl.interrupt(pico)
    return int(repl.execute(pico, "free"))
