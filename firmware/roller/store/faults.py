"""Errors that nobody expected, kept until a laptop has fetched them."""

from __future__ import annotations

import io
import sys
from binascii import crc32
from typing import TYPE_CHECKING

from micropython import const

from roller.store.files import save

if TYPE_CHECKING:
    from typing import Any

    from roller.store.shelf import Shelf

_MOST = const(3)
_MOST_CHARACTERS = const(500)


def keep(shelf: Shelf, fault: Exception | str) -> None:
    """An error that keeps coming back is kept once for each boot."""
    if isinstance(fault, Exception):
        trace: Any = io.StringIO()
        sys.print_exception(fault, trace)
        fault = str(trace.getvalue()[-_MOST_CHARACTERS:])
    text = f"{fault.strip()}\n(boot {shelf.run})"
    mark = crc32(text.encode())
    if mark not in shelf.faults_met:
        shelf.faults_met = shelf.faults_met[-4 * _MOST :] + [mark]
        replace(shelf, shelf.faults[1 - _MOST :] + [text])


def replace(shelf: Shelf, faults: list[str]) -> None:
    shelf.faults = faults
    try:
        save("data/faults", faults)
    except OSError:
        pass  # The error may be that flash is failing. Memory still has it.
