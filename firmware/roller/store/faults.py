"""Errors that nobody expected, kept until a laptop has fetched them."""

from __future__ import annotations

import io
import sys
from binascii import crc32
from typing import TYPE_CHECKING

from roller.store.records import load, save
from roller.store.shelf import ROOT

if TYPE_CHECKING:
    from typing import Any

_PATH = ROOT + "/faults"
_MOST = 4
_MOST_CHARACTERS = 700


def trace_of(error: Exception) -> str:
    text: Any = io.StringIO()
    sys.print_exception(error, text)
    return str(text.getvalue()[-_MOST_CHARACTERS:])


class Faults:
    def __init__(self, run: str) -> None:
        self._run = run
        self._met: set[int] = set()
        self.kept: list[str] = load(_PATH) or []

    def keep(self, text: str) -> None:
        """An error that keeps coming back is kept once for each boot."""
        text = f"{text.strip()}\n(boot {self._run})"
        mark = crc32(text.encode())
        if mark not in self._met:
            self._met.add(mark)
            self._replace(self.kept[1 - _MOST :] + [text])

    def forget(self, text: str) -> None:
        if text in self.kept:
            self._replace([other for other in self.kept if other != text])

    def _replace(self, kept: list[str]) -> None:
        self.kept = kept
        try:
            save(_PATH, kept)
        except OSError:
            pass  # The error may be that flash is failing. Memory still has it.
