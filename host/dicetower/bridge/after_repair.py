"""Matches a handheld's history to a log that has been repaired, before any of it is taken in."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from dicetower.bridge import registry
from dicetower.bridge.inbox import read_record
from dicetower.campaign.gaps import has_counted
from dicetower.campaign.repair import counted_entries
from shared_rules.state.entry import unpack_entry

if TYPE_CHECKING:
    from collections.abc import Iterator

    from dicetower.bridge.pull import Page
    from dicetower.campaign.campaign import Campaign


class _Held(NamedTuple):
    """An entry on the handheld, or its gap, which goes by the id of its last entry."""

    id: str
    own: bool
    settled: bool  # The handheld's position in the log includes it.
    runs: dict[str, tuple[int, int]]


def new_repairs(campaign: Campaign, chip: str) -> list[str]:
    """Lists the gaps of repairs that lost some ids, and that this handheld has not synced since."""
    gaps = [gap for gap, unnamed in counted_entries.repairs(campaign).items() if unnamed]
    return [gap for gap in gaps if gap not in _matched(campaign, chip)]


def _matched(campaign: Campaign, chip: str) -> dict[str, list[str]]:
    known = registry.by_chip(campaign.database, chip)
    return known.repairs if known else {}


def name_lost_entries(campaign: Campaign, chip: str, pages: list[Page], position: int) -> None:
    """Records that the repaired sheets include all that the handheld knows the laptop had.

    That is what it heard from the laptop, and its own entries up to the last that arrived. Where
    those end is kept with the handheld, in case a backup from before this sync is restored.
    """
    history, matched = list(_held(pages, position)), _matched(campaign, chip)
    own, heard = ([each for each in history if each.own == wanted] for wanted in (True, False))
    if new := new_repairs(campaign, chip):
        arrived = [each for each in own if each.settled or _is_known(campaign, each.id)]
        matched = matched | {gap: [x.id for x in arrived[-1:] + heard[-1:]] for gap in new}
        registry.note(campaign.database, chip, repairs=matched)
    for gap in reversed(counted_entries.repairs(campaign)):
        ends = matched.get(gap, [])
        for held in _up_to(own, ends) + _up_to(heard, ends):
            if not _is_known(campaign, held.id):
                counted_entries.mark(campaign, gap, [held.id])
                counted_entries.mark_runs(
                    campaign, gap, [(x, *span) for x, span in held.runs.items()]
                )


def _is_known(campaign: Campaign, entry_id: str) -> bool:
    return campaign.find(entry_id) is not None or has_counted(campaign, entry_id)


def _up_to(history: list[_Held], ends: list[str]) -> list[_Held]:
    return history[: max((at for at, x in enumerate(history, 1) if x.id in ends), default=0)]


def position_reached(campaign: Campaign, pages: list[Page], position: int) -> int:
    """Maps the handheld's old position to the repaired log, or to 0 if it followed another log."""
    reached = 0
    for held in _held(pages, position):
        if held.settled and not has_counted(campaign, held.id):
            if (logged := campaign.find(held.id)) is None:
                return 0
            reached = max(reached, logged.position)
    return reached


def _held(pages: list[Page], position: int) -> Iterator[_Held]:
    for page in pages:
        for record in page.entries:
            with suppress(ValueError):  # The inbox reports it.
                body, _, heard_at = read_record(record)
                entry = unpack_entry(body)
                # Those that wait were all made at its present position.
                settled = entry.seen != position if heard_at is None else heard_at <= position
                yield _Held(entry.id, heard_at is None, settled, {})
        if page.gap:
            yield _Held(page.gap.last, True, False, page.gap.runs)
