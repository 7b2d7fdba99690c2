"""Merges one entry into the current table, and records the conflicts that the GM has to look at."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from dicetower.merge import conflict_rows
from dicetower.merge.apply_changes import apply_changes
from dicetower.merge.collisions import AppliedEntry, find_conflicts
from dicetower.merge.concurrent_entries import find_concurrent
from dicetower.merge.duplicate_names import rename_duplicates
from dicetower.merge.late_entries import adjust_late_entry
from dicetower.merge.undo_replay import apply_undo_or_redo
from shared_rules.state.changes import effects_between

if TYPE_CHECKING:
    from dicetower.db.log import Log
    from dicetower.merge.validate import ValidatedEntry
    from shared_rules.state.changes import Change, Effect
    from shared_rules.state.sheets import Table


class Merged(NamedTuple):
    table: Table
    effects: list[Effect]
    instead: list[Change] | None  # The changes that were applied, unless they are the entry's own.


def merge_entry(
    log: Log,
    validated: ValidatedEntry,
    announced: list[Effect] | None,
    instead: list[Change] | None,
) -> Merged:
    """Applies an entry to the campaign's table, and stores its conflicts. The caller logs it.

    `announced` has the effects that a handheld showed, and is None for the laptop's own entries.
    `instead` replaces the entry's changes, and is empty if a gap has counted them already.

    No step catches errors. `validate` has found what is wrong with the entry, so any is a bug.
    """
    entry, before = validated.entry, log.table()

    # 1. Find the entries that its author had not seen.
    concurrent = find_concurrent(log, entry, from_handheld=announced is not None)

    # 2. If it is an undo or a redo, replay the log without its target, or with it again.
    table, toggled = apply_undo_or_redo(log, entry, before)

    # 3. Leave out what belongs to a turn, fight or scene that has ended since.
    if instead is None:
        changes, late = adjust_late_entry(validated, table, concurrent)
    else:
        changes, late = instead, []

    # 4. Apply the changes.
    table = apply_changes(table, entry.action, changes)

    # 5. Give each character a name and a seat that nobody else has.
    table, renames, duplicates = rename_duplicates(entry.id, before, table, concurrent)
    changes, effects = changes + renames, effects_between(before, table)

    # 6. Compare the result with the concurrent entries, and with what the handheld showed.
    applied = AppliedEntry(validated, changes, before, table, effects, announced, toggled)
    collisions = find_conflicts(applied, concurrent) if instead != [] else []

    # 7. Store the conflicts.
    conflict_rows.store(log, *late, *duplicates, *collisions)
    return Merged(table, effects, None if instead is None and changes == entry.changes else changes)
