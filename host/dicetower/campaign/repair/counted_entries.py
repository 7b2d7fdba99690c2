"""Remembers which lost entries the repaired sheets include, so that none of them counts again.

Repair puts their ids in the table `folded`, as a handheld's gap does, with a row that has no run to
mark the repair. If it could not read all the ids, the bridge adds the rest from the handhelds.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.state.entry import DEVICE_LENGTH, RUN_LENGTH

if TYPE_CHECKING:
    from collections.abc import Iterable

    from dicetower.campaign.campaign import Campaign
    from dicetower.campaign.gaps import Gap
    from shared_rules.state.changes import Effect

_RUN = DEVICE_LENGTH + RUN_LENGTH
_ARRIVED = "arrived/"
_LOST_UNDOS = "lost-undos/"
_WIDEN = """INSERT INTO folded VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
    SET first = min(first, excluded.first), last = max(last, excluded.last)"""


def split_id(text: str) -> tuple[str, int] | None:
    """Splits an entry's id into its run and count, or returns None if it is no such id."""
    run, count = text[:_RUN], text[_RUN:]
    is_id = text.isascii() and run.isalnum() and count.isdigit() and len(count) < 10
    return (run, int(count)) if is_id else None


def note_arrival(campaign: Campaign, entry_id: str) -> None:
    """Keeps each device's newest id apart from the log, as the end of a log is easily lost."""
    if split_id(entry_id):
        device = entry_id[:DEVICE_LENGTH]
        others = [each for each in newest_arrivals(campaign) if not each.startswith(device)]
        campaign.database.set_setting(_ARRIVED + campaign.id, " ".join([*others, entry_id]))


def newest_arrivals(campaign: Campaign) -> list[str]:
    return (campaign.database.setting(_ARRIVED + campaign.id) or "").split()


def note_lost_undos(campaign: Campaign, target: str, ids: list[str]) -> None:
    """Records that these lost entries, which the sheets include, undid or redid that one."""
    pairs = _lost_undos(campaign) + [f"{target}:{each}" for each in ids]
    campaign.database.set_setting(_LOST_UNDOS + campaign.id, " ".join(pairs))


def _lost_undos(campaign: Campaign) -> list[str]:
    return (campaign.database.setting(_LOST_UNDOS + campaign.id) or "").split()


def is_in_doubt(campaign: Campaign, target: str, device: str) -> bool:
    """Whether another device's undo or redo of that entry is still lost."""
    return any(
        named == target and not undo.startswith(device) and not campaign.body_of(undo)
        for named, _, undo in (each.rpartition(":") for each in _lost_undos(campaign))
    )


def mark(campaign: Campaign, gap: str, ids: Iterable[str]) -> None:
    """Records that the gap stands for these entries, and for those between them in their runs."""
    parts = filter(None, map(split_id, ids))
    mark_runs(campaign, gap, [(run, count, count) for run, count in parts])


def mark_runs(campaign: Campaign, gap: str, runs: Iterable[tuple[str, int, int]]) -> None:
    campaign.database.sql.executemany(_WIDEN, [(campaign.id, *each, gap) for each in runs])


def mark_repair(campaign: Campaign, gap: str, *, unnamed: bool) -> None:
    """Records a repair's gap. With `unnamed`, it also stands for entries whose ids are lost."""
    mark_runs(campaign, gap, [("", 0, int(unnamed))])


def repairs(campaign: Campaign) -> dict[str, bool]:
    """Returns each repair's gap, oldest first, and whether it covers entries whose ids are lost."""
    query = "SELECT gap, last FROM folded WHERE run = '' AND campaign = ? ORDER BY rowid"
    return {gap: bool(x) for gap, x in campaign.database.sql.execute(query, (campaign.id,))}


def _gaps_over(campaign: Campaign, run: str, first: int, last: int) -> list[str]:
    query = "SELECT gap FROM folded WHERE run = ? AND last >= ? AND first <= ? AND campaign = ?"
    return [x for (x,) in campaign.database.sql.execute(query, (run, first, last, campaign.id))]


def uncounted(campaign: Campaign, entry_id: str, effects: list[Effect]) -> list[Effect]:
    """Returns those effects of a counted entry that were lost after all, with their sheets."""
    run, count = split_id(entry_id) or ("", -1)
    for gap in _gaps_over(campaign, run, count, count):
        logged = campaign.find(gap)
        if logged and logged.instead == [] and not logged.entry.params:
            continue  # A handheld's gap that is only history.
        match logged and logged.entry.result:
            case {"sheets": list(sheets), "fields": list(fields)}:
                effects = [
                    [subject, field, before, after]
                    for subject, field, before, after in effects
                    if subject not in sheets and [subject, field] not in fields
                ]
            case _:
                return []
    return effects


def includes(campaign: Campaign, gap: Gap) -> bool:
    """Whether a handheld's gap had arrived in full before a repair lost all or part of it."""
    run, count = split_id(gap.last) or ("", -1)
    over = [x for each, span in gap.runs.items() for x in _gaps_over(campaign, each, *span)]
    arrived = campaign.find(gap.last) or _gaps_over(campaign, run, count, count)
    return bool(arrived) and not repairs(campaign).keys().isdisjoint(over)
