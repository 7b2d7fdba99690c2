"""Turns a traceback from a board back into the firmware's own files and functions.

On a board each module is labelled with a name that costs no heap, its functions are renamed, and
its lines have no numbers.
"""

from __future__ import annotations

import re
from functools import cache
from typing import TYPE_CHECKING

from dicetower.bundle.shrink.renaming import BUILT_IN
from dicetower.bundle.shrink.source import shrink
from dicetower.firmware_files import firmware_files, firmware_modules

if TYPE_CHECKING:
    from collections.abc import Collection

_PLACE = re.compile(r'File "(\w+)", line \d+, in (\S+)')


def labels(modules: Collection[str]) -> list[str]:
    return BUILT_IN[: len(modules)]


@cache
def _real_names() -> dict[str, tuple[str, dict[str, str]]]:
    """Returns each module's file and functions, by its label."""
    sources = firmware_modules()
    shrunk = shrink(sources, [firmware_files()["main.py"].read_text(encoding="utf-8")])
    return {
        label: (module.replace(".", "/") + ".py", shrunk[module].functions)
        for label, module in zip(labels(sources), sources, strict=True)
    }


def readable(traceback: str) -> str:
    """Restores the real names in a traceback from the firmware that this dicetower has."""

    def restored(place: re.Match[str]) -> str:
        if place[1] not in _real_names():
            return place[0]
        path, functions = _real_names()[place[1]]
        return f'File "{path}", in {functions.get(place[2], place[2])}'

    return _PLACE.sub(restored, traceback)
