"""Reads the tables, and draws from them.

A file has `[table]` headings, each with a row to a line. `{table}` in a row stands for a draw from
that table, in the same file or in common.txt. `{this/that}` stands for one of those words.
"""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from shared_rules.dice.random_source import below

if TYPE_CHECKING:
    from collections.abc import Sequence

    from shared_rules.dice.random_source import FairSource

_SLOT = re.compile(r"\{([^{}]+)\}")


@cache
def tables_of(kind: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name in ("common", kind):
        path = Path(__file__).with_name("words") / f"{name}.txt"
        rows: list[str] = []
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("["):
                rows = found[line.strip("[]")] = []
            elif line:
                rows.append(line)
    return found


class RowPicker:
    """Draws the rows for one line of a description, and never the same row twice."""

    def __init__(self, kind: str, source: FairSource, someone: str = "") -> None:
        self._tables = tables_of(kind)
        self._source = source
        self._someone = someone
        self._drawn: set[str] = set()

    def pick(self, options: Sequence[str]) -> str:
        return options[below(len(options), self._source.byte)]

    def roll(self, dice: int, sides: int) -> int:
        return sum(below(sides, self._source.byte) + 1 for _ in range(dice))

    def draw(self, table: str) -> str:
        row = self.pick([row for row in self._tables[table] if row not in self._drawn])
        self._drawn.add(row)
        return _SLOT.sub(self._fill, row)

    def _fill(self, slot: re.Match[str]) -> str:
        name = slot[1]
        if name == "someone":
            return self._someone  # A GM's text, so it is never searched for slots.
        if "/" in name:
            return self.pick(name.split("/"))
        text = self.draw(name.lower())
        return text[0].upper() + text[1:] if name[0].isupper() else text
