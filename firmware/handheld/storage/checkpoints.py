"""Writes checkpoints, empties the journal's slots, and notices when flash runs short."""

from __future__ import annotations

from typing import TYPE_CHECKING

from handheld.storage.atomic_files import SHORT_BYTES, free_bytes, save
from handheld.storage.campaign_log import CHECKPOINT_FIELDS
from handheld.storage.journal import SPAN
from shared_rules.errors import Refusal
from shared_rules.state.roster import forget_removed

if TYPE_CHECKING:
    from typing import Any

    from handheld.storage.campaign_log import CampaignLog
    from handheld.storage.device_store import DeviceStore


def tidy(store: DeviceStore, quiet: bool) -> None:
    if store.needs_checkpoint(quiet):
        _check_space_and_save(store.log)
    if store.needs_slots(quiet):
        _free_slots(store.log)


def _check_space_and_save(log: CampaignLog) -> None:
    log.tidied = log.journal.end // SPAN
    log.short = log.full = False
    if free_bytes() < SHORT_BYTES:
        from handheld.storage.free_space import make_room

        make_room(log)
    if log.journal.end // SPAN > log.saved // SPAN or log.damaged:
        try:
            save_table(log)
        except Refusal:
            pass  # There is no room. The journal will do, and the next roll says why.


def _free_slots(log: CampaignLog) -> None:
    try:
        log.journal.flush()
    except OSError as error:
        from handheld.storage.free_space import recover

        try:
            recover(log, error)
        except Refusal:
            pass  # The slots will do, and the next roll says why.


def save_table(log: CampaignLog) -> None:
    forget_removed(log.table)
    while True:
        try:
            checkpoint(log, "", {})
            return
        except OSError as error:
            from handheld.storage.free_space import recover

            recover(log, error)


def checkpoint(log: CampaignLog, drafted: str, changes: dict[str, Any]) -> None:
    """Makes the drafted sheets, or else the table, the checkpoint as of the end of the journal."""
    log.journal.flush()
    if log.damaged:
        from handheld.storage.journal_bounds import remove_slots

        remove_slots(log.journal)  # A damaged one would be reported at every start.
    note = {
        "end": log.journal.end,
        "habits": log.last_choices.rows,  # The stored name of LastChoices.
        "targets": log.last_choices.targets,
    }
    for name in CHECKPOINT_FIELDS:
        note[name] = changes.get(name, getattr(log, name))
    save(log.journal.folder + "/table", note, drafted, None if drafted else log.table)
    log.saved, log.unsaved_mark, log.damaged = log.journal.end, b"", False
