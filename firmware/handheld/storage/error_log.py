"""Errors that nobody expected, kept until a laptop has fetched them."""

from __future__ import annotations

import io
import sys
from binascii import crc32
from typing import TYPE_CHECKING

from micropython import const

from handheld.storage.atomic_files import save
from handheld.version import VERSION

if TYPE_CHECKING:
    from typing import Any

    from handheld.storage.device_store import DeviceStore

_MOST = const(3)
_MOST_CHARACTERS = const(500)


def keep(store: DeviceStore, fault: Exception | str) -> None:
    """Stores an error, once for each boot. The version goes with it, to decode its traceback."""
    if isinstance(fault, Exception):
        trace: Any = io.StringIO()
        sys.print_exception(fault, trace)
        fault = str(trace.getvalue()[-_MOST_CHARACTERS:])
    text = f"{fault.strip()}\n(firmware {VERSION}, boot {store.run})"
    mark = crc32(text.encode())
    if mark not in store.faults_met:
        store.faults_met = store.faults_met[-4 * _MOST :] + [mark]
        replace(store, store.faults[1 - _MOST :] + [text])


def replace(store: DeviceStore, faults: list[str]) -> None:
    store.faults = faults
    try:
        save("data/faults", faults)
    except OSError:
        pass  # The error may be that flash is failing. Memory still has it.
