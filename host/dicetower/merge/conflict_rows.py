"""Reads and writes the `conflicts` table, which holds the facts that merging has found.

docs/reference/formats.md lists the kinds and their details. conflict_text.py describes them.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from dicetower.errors import StorageError
from shared_rules.protocol.packing import pack, unpack

if TYPE_CHECKING:
    from dicetower.db.log import Log

VALUE = "value"
OUTCOME = "outcome"
ABSENT = "absent"
NAMESAKE = "namesake"
LATE = "late"
GAP = "gap"

OPEN = 0
SETTLED = 1
LAPSED = 2  # An undo took its cause away.


class ConflictRow(NamedTuple):
    entry: str
    kind: str
    details: dict[str, Any]
    id: int = 0
    settled: int = OPEN


def store(campaign: Log, *conflicts: ConflictRow) -> None:
    query = "INSERT INTO conflicts (campaign, entry, kind, details) VALUES (?, ?, ?, ?)"
    rows = [(campaign.id, each.entry, each.kind, pack(each.details)) for each in conflicts]
    campaign.database.sql.executemany(query, rows)


def update(campaign: Log, conflict: ConflictRow) -> None:
    query = "UPDATE conflicts SET details = ?, settled = ? WHERE id = ?"
    campaign.database.sql.execute(query, (pack(conflict.details), conflict.settled, conflict.id))


def of_entry(campaign: Log, entry_id: str) -> list[ConflictRow]:
    return _select(campaign, "conflicts.entry = ?", entry_id)


def unsettled(campaign: Log) -> list[ConflictRow]:
    # Written out, not bound, so that SQLite can plan with the partial index open_conflicts.
    return _select(campaign, f"settled = {OPEN}")


def of_undo(campaign: Log, undo_id: str, target_id: str) -> list[ConflictRow]:
    """Returns the conflicts that an undo caused in the entries between its target and itself."""
    between = (
        "conflicts.entry IN (SELECT id FROM entries WHERE campaign = ?"
        " AND position > (SELECT position FROM entries WHERE id = ?)"
        " AND position < (SELECT position FROM entries WHERE id = ?))"
    )
    found = _select(campaign, between, campaign.id, target_id, undo_id)
    return [each for each in found if each.kind == OUTCOME and each.details.get("undo") == undo_id]


def _select(campaign: Log, condition: str, *values: str | int) -> list[ConflictRow]:
    """Returns the matching rows, oldest first, less those whose entry has been undone."""
    # A cross join keeps SQLite from starting with the log, which is far longer.
    query = (
        "SELECT entry, kind, details, conflicts.id, settled FROM conflicts"
        " CROSS JOIN entries ON entries.id = conflicts.entry"
        f" WHERE conflicts.campaign = ? AND NOT undone AND {condition} ORDER BY conflicts.id"
    )
    rows = campaign.database.sql.execute(query, (campaign.id, *values))
    try:
        return [ConflictRow(entry, kind, unpack(body), *rest) for entry, kind, body, *rest in rows]
    except ValueError as error:
        raise StorageError(f"the database is damaged in a conflict: {error}") from error
