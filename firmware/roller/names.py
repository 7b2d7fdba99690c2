"""Has MicroPython enlarge its table of names early, while the heap still has a gap for that.

The table takes nearly 8 KB in one piece at the 1,261st name, which an evening reaches only after
many screens. All of the firmware's names fit in it from then on.
"""

import gc

from micropython import const

_PIECE_BYTES = const(7000)
_MOST_NAMES = const(640)
_NAMES_AT_ONCE = const(32)


def enlarge_table(tight: bool) -> None:
    """Makes up names until it happens. A large heap has loaded most of those that it takes."""
    gc.collect()
    gc.threshold(-1)  # A collection would hide the drop in free heap.
    try:
        for first in range(0, _MOST_NAMES if tight else _MOST_NAMES // 2, _NAMES_AT_ONCE):
            free = gc.mem_free()
            for number in range(first, first + _NAMES_AT_ONCE):
                hasattr(None, hex(number))
            if free - gc.mem_free() > _PIECE_BYTES:
                break
    except MemoryError:
        pass  # It is tried again by the next name that is really needed.
