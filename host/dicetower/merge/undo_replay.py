"""Works out the table without an entry, or with it again, and what that does to the later ones."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from dicetower.merge import conflict_rows
from dicetower.merge.apply_changes import apply_changes
from dicetower.merge.changed_outcomes import differences
from dicetower.merge.conflict_rows import LAPSED, ODD, OPEN, OUTCOME, SETTLED, ConflictRow
from shared_rules.engine.definitions import load_game
from shared_rules.state.changes import revert

if TYPE_CHECKING:
    from dicetower.db.log import Log, LoggedEntry
    from shared_rules.state.sheets import Table

    Outcomes = dict[tuple[str, str, str], dict[str, Any]]


def toggle_undone(campaign: Log, target: LoggedEntry, table: Table, cause_id: str) -> Table:
    """Undoes an entry that stands or redoes one that is undone, and returns the new table."""
    table, standing = _wound_back(campaign, target, table)
    query = "UPDATE entries SET undone = NOT undone WHERE id = ?"
    campaign.database.sql.execute(query, (target.entry.id,))
    as_it_was = table
    for logged in standing:
        action, changes = logged.entry.action, logged.changes()
        if logged.position == target.position:
            if target.undone:
                table = apply_changes(table, action, changes)
            else:
                as_it_was = apply_changes(as_it_was, action, changes)
            continue
        old = as_it_was, apply_changes(as_it_was, action, changes)
        as_it_was = old[1]
        new = table, apply_changes(table, action, changes)
        table = new[1]
        with suppress(*ODD):
            if any(old[0].get(change[1]) != new[0].get(change[1]) for change in changes):
                was, now = (_outcomes(campaign, logged, *tables) for tables in (old, new))
                _revise(campaign, logged, was, now, cause_id)
    return table


def _wound_back(
    campaign: Log, target: LoggedEntry, table: Table
) -> tuple[Table, list[LoggedEntry]]:
    """The table before the entry or earlier, and it with the entries that stand since then."""
    table = dict(table)
    # Winding back past an undo or a redo changes its target, so that has to be wound back too.
    owed = {target.entry.id}
    standing = []
    for logged in campaign.log(newest=True):
        revert(table, logged.effects)
        owed.discard(logged.entry.id)
        earlier = campaign.find(undone) if (undone := logged.entry.target()) else None
        if earlier is not None and earlier.position < logged.position:
            owed.add(earlier.entry.id)
        if logged.changes() and (not logged.undone or logged.position == target.position):
            standing.append(logged)
        if not owed:
            break
    return table, standing[::-1]


def _outcomes(campaign: Log, logged: LoggedEntry, before: Table, after: Table) -> Outcomes:
    game = load_game(campaign.game)
    announced = logged.effects if logged.announced is None else logged.announced
    found = differences(game, logged.entry, announced, before, after) if game else []
    return {_key(details): details for details in found}


def _key(details: dict[str, Any]) -> tuple[str, str, str]:
    return details["subject"], details["what"], details.get("field", "")


def _revise(campaign: Log, logged: LoggedEntry, was: Outcomes, now: Outcomes, undo_id: str) -> None:
    cause = {"others": [undo_id], "undo": undo_id}
    rows = conflict_rows.of_entry(campaign, logged.entry.id) if was or now else []
    for row in rows:
        if row.kind != OUTCOME or row.settled == LAPSED or _key(row.details) not in was:
            continue
        if still := now.get(_key(row.details)):
            conflict_rows.update(campaign, row._replace(details=row.details | still))
            continue
        conflict_rows.update(campaign, row._replace(settled=LAPSED))
        fix = campaign.find(row.details.get("cure", "")) if row.settled != OPEN else None
        if fix is not None and fix.effects:
            details = {"subject": row.details["subject"], "what": "cure_not_due"}
            conflict_rows.keep(campaign, ConflictRow(fix.entry.id, OUTCOME, details | cause))
    lapsed = {_key(row.details): row for row in rows if row.settled == LAPSED}
    for key, details in now.items():
        if key in was:
            continue
        if key in lapsed and "cure" in lapsed[key].details:  # A redo has made that cure due again.
            _restore_fix(campaign, lapsed[key])
        else:
            conflict_rows.keep(campaign, ConflictRow(logged.entry.id, OUTCOME, details | cause))


def _restore_fix(campaign: Log, row: ConflictRow) -> None:
    conflict_rows.update(campaign, row._replace(settled=SETTLED))
    for each in conflict_rows.of_entry(campaign, row.details["cure"]):
        if each.details.get("what") == "cure_not_due":
            conflict_rows.update(campaign, each._replace(settled=LAPSED))
