"""Has MicroPython enlarge its table of names early, while the heap still has a gap for that.

The table takes nearly 8 KB in one piece at the 1,261st name, which an evening reaches only after
many screens. All of the firmware's names fit in it from then on.
"""

import gc

from micropython import const

_PIECE_BYTES = const(7000)
_MOST_NAMES = const(640)
_NAMES_AT_ONCE = const(32)


def enlarge_table() -> None:
    gc.collect()
    gc.threshold(-1)  # A collection would hide the drop in free heap.
    for first in range(0, _MOST_NAMES, _NAMES_AT_ONCE):
        free = gc.mem_free()
        for number in range(first, first + _NAMES_AT_ONCE):
            hasattr(None, hex(number))
        if free - gc.mem_free() > _PIECE_BYTES:
            break
