"""Brings one entry's changes to the table as it stands, and keeps what the GM has to look at."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from dicetower.merge import conflict_rows
from dicetower.merge.apply_changes import apply_changes
from dicetower.merge.changed_outcomes import differences
from dicetower.merge.collisions import Collision
from dicetower.merge.concurrent_entries import concurrent_with, newest
from dicetower.merge.conflict_rows import LATE, ODD, OUTCOME, ConflictRow
from dicetower.merge.duplicate_names import rename_duplicates
from dicetower.merge.late_entries import adjust_late_entry
from dicetower.merge.undo_replay import toggle_undone
from shared_rules.engine.definitions import load_game
from shared_rules.state.changes import effects_between

if TYPE_CHECKING:
    from collections.abc import Iterator

    from dicetower.db.log import Log, LoggedEntry
    from dicetower.merge.concurrent_entries import ConcurrentEntries
    from shared_rules.state.changes import Change, Effect
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Table


def merge_entry(
    campaign: Log,
    entry: Entry,
    before: Table,
    announced: list[Effect] | None,
    instead: list[Change] | None,
) -> tuple[Table, list[Change] | None]:
    """The table after the entry, and the changes that were applied, unless they are its own."""
    game = load_game(campaign.game)
    # The laptop's own entries are made on the table that they meet.
    is_apart = announced is not None or entry.seen != campaign.position()
    concurrent = concurrent_with(campaign, entry) if is_apart else None
    changes = entry.changes if instead is None else instead
    found: list[ConflictRow] = []
    after, target = before, _target_to_toggle(campaign, entry)
    if target is not None:
        after = toggle_undone(campaign, target, before, entry.id)
    elif game and concurrent is not None and instead is None and entry.action != "gap":
        with suppress(*ODD):
            changes, late = adjust_late_entry(game, entry, before, concurrent)
            found += [each for each in late if not _is_a_repeat(campaign, entry, each)]
    after = apply_changes(after, entry.action, changes)
    with suppress(*ODD):
        fixes, namesakes = rename_duplicates(entry.id, before, after)
        after, changes = apply_changes(after, "edit", fixes), changes + fixes
        found += [_with_namers(each, concurrent) for each in namesakes]
    if concurrent is not None and instead != []:
        with suppress(*ODD):
            found += _crossed(
                campaign, entry, changes, (before, after), concurrent, announced, target
            )
    for conflict in found:
        conflict_rows.keep(campaign, conflict)
    return after, None if instead is None and changes == entry.changes else changes


def _target_to_toggle(campaign: Log, entry: Entry) -> LoggedEntry | None:
    """What an undo or a redo names, unless it is in that state already."""
    target = campaign.find(named) if (named := entry.target()) else None
    if target and target.entry.can_be_undone() and target.undone == bool(entry.redoes()):
        return target
    return None


def _with_namers(conflict: ConflictRow, concurrent: ConcurrentEntries | None) -> ConflictRow:
    if concurrent is None:
        return conflict
    theirs = (concurrent.changed((subject, "name", "")) for subject in conflict.details["subjects"])
    return conflict._replace(details=conflict.details | newest(*theirs))


def _is_a_repeat(campaign: Log, entry: Entry, conflict: ConflictRow) -> bool:
    """The same initiative, entered on two devices."""
    other = campaign.find("".join(conflict.details["others"]))
    if conflict.kind != LATE or other is None:
        return False
    ours, theirs = ((each.action, each.params, each.result) for each in (entry, other.entry))
    return ours == theirs and entry.changes == other.entry.changes and entry.action == "initiative"


def _crossed(
    campaign: Log,
    entry: Entry,
    changes: list[Change],
    tables: tuple[Table, Table],
    concurrent: ConcurrentEntries,
    announced: list[Effect] | None,
    target: LoggedEntry | None,
) -> Iterator[ConflictRow]:
    collision = Collision(entry, changes, tables, concurrent)
    if entry.action == "gap":
        yield from collision.gap(announced or [])
        return
    yield from collision.removals()
    if entry.target():
        # Taking back what the others never knew of crosses nothing, nor does a second undo.
        if target is not None and target.position <= concurrent.seen:
            back = [[subject, field, new, old] for subject, field, old, new in target.effects]
            yield from collision.values(announced or (target.effects if entry.redoes() else back))
        return
    values = list(collision.values(announced or []))
    yield from values
    game, effects = load_game(campaign.game), effects_between(*tables)
    if game is None or announced is None or announced == effects:
        return
    typed = [(each.details["subject"], each.details["field"]) for each in values]
    for details in differences(game, entry, announced, *tables):
        subject = details["subject"]
        if (subject, details.get("field")) not in typed:
            fields = {effect[1] for effect in announced + effects if effect[0] == subject}
            theirs = (
                concurrent.changed((subject, field, "")) for field in fields - {"turn", "round"}
            )
            yield ConflictRow(entry.id, OUTCOME, details | newest(*theirs))
