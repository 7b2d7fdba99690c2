"""Merges an hour that passed on a device which had not seen all of the log."""

from __future__ import annotations

from typing import TYPE_CHECKING

from dicetower.merge.conflict_rows import LATE, ConflictRow
from shared_rules.state.sheets import read, seated

if TYPE_CHECKING:
    from dicetower.merge.concurrent_entries import ConcurrentEntries
    from shared_rules.state.changes import Change
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Table

LATE_TEXTS = {
    "spared": "An hour passed on two devices, and only one showed {names} dying. The first counts.",
}


def adjust_hour(
    entry: Entry, table: Table, concurrent: ConcurrentEntries
) -> tuple[list[Change], list[ConflictRow]]:
    """Counts an hour once if it passed on two devices, keeping deaths that only one knew of."""
    if not concurrent or concurrent.table.time_steps <= concurrent.author.time_steps:
        return entry.changes, []
    own, spared = [], []
    for who in entry.result["dead"]:
        if "critical_damage" in concurrent.own_gains.get((who, "conditions"), ()):
            own.append(["put", who, "conditions", "dead"])
        elif who in seated(table) and "dead" not in read(table, who, "conditions", ()):
            spared.append(who)
    other = concurrent.last_milestone(entry.action)
    details = {"what": "spared", "subjects": spared, "others": [other.id] if other else []}
    return own, [ConflictRow(entry.id, LATE, details)] if spared else []
