"""Reads the heap, for `dicetower doctor` and `dicetower flash` to judge.

They also send it as text to a board at its prompt, so it imports nothing of the firmware.
"""

import gc
import sys

import machine


def read_heap(radio: bool) -> "dict[str, object]":
    """Returns the `heap` of a hello, as docs/reference/protocol.md gives it."""
    gc.collect()
    used, free = gc.mem_alloc(), gc.mem_free()
    blocks: list[int] = []
    fuses: list[int] = []
    if sys.platform == "esp32":
        import esp32

        blocks = [region[2] for region in esp32.idf_heap_info(esp32.HEAP_DATA)]
        # Only on the chips that can hold PSRAM, as another might fault at these addresses.
        chip = getattr(sys.implementation, "_machine", "").replace("-", "").split(" ")[-1]
        words = {"ESP32": [0x3FF5A00C], "ESP32S3": [0x60007054, 0x60007058]}.get(chip, [])
        fuses = [machine.mem32[address] & 0xFFFFFF for address in words]
    return {"used": used, "free": free, "blocks": blocks, "fuses": fuses, "radio": radio}
