"""Caches what has been worked out from the last table, since a handheld asks for it often.

It is off until `start` is called, and rests on sheets being replaced, never changed in place.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import Any

    from shared_rules.state.sheets import Table

_last: list[Any] = []  # A snapshot of the table, and what is known of it.


def start() -> None:
    """Turns the cache on, and empties it, which frees the last table's sheets."""
    _last[:] = [None, None]


def known(table: Table) -> dict[Any, Any]:
    """Returns the dict of cached results for a table, which is emptied when the table differs."""
    if not _last:
        return {}
    if _last[0] != table:
        _last[0], _last[1] = table.copy(), {}
    found: dict[Any, Any] = _last[1]
    return found
