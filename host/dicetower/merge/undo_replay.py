"""Applies an undo or a redo by replaying the log, and revises the later entries' conflicts."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from dicetower.merge import conflict_rows
from dicetower.merge.apply_changes import apply_changes
from dicetower.merge.changed_outcomes import differences
from dicetower.merge.conflict_rows import LAPSED, OPEN, OUTCOME, SETTLED, ConflictRow
from dicetower.merge.validate import validate
from shared_rules.state.changes import revert

if TYPE_CHECKING:
    from dicetower.db.log import Log, LoggedEntry
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Table

    Outcomes = dict[tuple[str, str, str], dict[str, Any]]


class _Step(NamedTuple):
    """The tables on either side of one entry."""

    before: Table
    after: Table


def apply_undo_or_redo(
    campaign: Log, entry: Entry, table: Table
) -> tuple[Table, LoggedEntry | None]:
    """Undoes or redoes the entry's target, and returns the new table and that target.

    Does nothing if there is no target, or it is in that state already.
    """
    target = campaign.find(named) if (named := entry.target()) else None
    if not (target and target.entry.can_be_undone() and target.undone == bool(entry.redoes())):
        return table, None
    table, standing = _rewind(campaign, target, table)
    query = "UPDATE entries SET undone = NOT undone WHERE id = ?"
    campaign.database.sql.execute(query, (target.entry.id,))
    old_table = table  # Replayed alongside, as it was before this undo or redo.
    for logged in standing:
        action, changes = logged.entry.action, logged.changes()
        if logged.position != target.position:
            old = _Step(old_table, apply_changes(old_table, action, changes))
            new = _Step(table, apply_changes(table, action, changes))
            _recheck(campaign, logged, old, new, entry.id)
            old_table, table = old.after, new.after
        elif target.undone:
            table = apply_changes(table, action, changes)
        else:
            old_table = apply_changes(old_table, action, changes)
    return table, target


def _rewind(campaign: Log, target: LoggedEntry, table: Table) -> tuple[Table, list[LoggedEntry]]:
    """Returns the table from before the target, and the entries to replay from there."""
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


def _recheck(campaign: Log, logged: LoggedEntry, old: _Step, new: _Step, undo_id: str) -> None:
    """Works out a later entry's outcomes again, if its characters were in another state for it."""
    subjects = [subject for _, subject, *_ in logged.changes() if isinstance(subject, str)]
    if all(old.before.get(each) == new.before.get(each) for each in subjects):
        return
    announced = logged.shown_effects()
    entry, game, _, is_well_formed = validate(logged.entry, announced, campaign.game)
    if game and is_well_formed:
        was, now = (
            {_key(details): details for details in differences(game, entry, announced, *step)}
            for step in (old, new)
        )
        _revise(campaign, logged, was, now, undo_id)


def _key(details: dict[str, Any]) -> tuple[str, str, str]:
    return details["subject"], details["what"], details.get("field", "")


def _revise(campaign: Log, logged: LoggedEntry, was: Outcomes, now: Outcomes, undo_id: str) -> None:
    """Updates, closes and adds an entry's outcome conflicts to match its new outcomes."""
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
            conflict_rows.store(campaign, ConflictRow(fix.entry.id, OUTCOME, details | cause))
    lapsed = {_key(row.details): row for row in rows if row.settled == LAPSED}
    for key, details in now.items():
        if key in was:
            continue
        if key in lapsed and "cure" in lapsed[key].details:  # A redo has made that fix due again.
            _restore_fix(campaign, lapsed[key])
        else:
            conflict_rows.store(campaign, ConflictRow(logged.entry.id, OUTCOME, details | cause))


def _restore_fix(campaign: Log, row: ConflictRow) -> None:
    conflict_rows.update(campaign, row._replace(settled=SETTLED))
    for each in conflict_rows.of_entry(campaign, row.details["cure"]):
        if each.details.get("what") == "cure_not_due":
            conflict_rows.update(campaign, each._replace(settled=LAPSED))
