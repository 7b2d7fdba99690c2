"""Reports the heap with the radio off, and then on if there is one. It changes nothing.

It runs at the REPL just after a soft reset, and after handheld/drivers/heap.py.
"""

import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handheld.drivers.heap import read_heap


def report_heap() -> None:
    print("heap", json.dumps(read_heap(False)))
    try:
        import bluetooth
    except ImportError:
        return
    try:
        bluetooth.BLE().active(True)
    except (OSError, MemoryError):
        print("radio failed")
        return
    try:
        print("heap", json.dumps(read_heap(True)))
    finally:
        bluetooth.BLE().active(False)
