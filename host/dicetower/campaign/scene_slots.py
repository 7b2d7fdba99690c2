"""Reads which episode and scene a table is in."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.state.sheets import SHARED, read

if TYPE_CHECKING:
    from shared_rules.state.sheets import Table

Slot = tuple[int, int]  # An episode, and a scene of it.


def now_at(table: Table) -> Slot:
    return read(table, SHARED, "episode", 1), read(table, SHARED, "scene", 1)
