"""Divides the log into evenings. The GM marks where one starts, and it runs until the next."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from dicetower.campaign import marks
from dicetower.campaign.mark_cache import MarkCache
from dicetower.user_input import read_text
from shared_rules.engine.result_text import ResultText
from shared_rules.errors import Refusal

if TYPE_CHECKING:
    from dicetower.campaign.campaign import Campaign
    from dicetower.db.log import LoggedEntry
    from shared_rules.state.entry import Entry

KIND = "evening"
_MOST_TITLE = 200


class Evening(NamedTuple):
    number: int  # 0 stands for all that came before the first mark.
    title: str
    started: int
    position: int


def start_evening(campaign: Campaign, title: str = "") -> LoggedEntry:
    facts = {"title": read_text(title, "the evening's title", _MOST_TITLE)} if title.strip() else {}
    return marks.record(campaign, KIND, facts)


def _with_evenings(later: list[LoggedEntry], start: list[Evening]) -> list[Evening]:
    return start + [
        Evening(number, _title(mark.entry), mark.received, mark.position)
        for number, mark in enumerate(later, len(start) + 1)
    ]


_EVENINGS = MarkCache((KIND,), list[Evening](), _with_evenings)


def evenings(campaign: Campaign) -> list[Evening]:
    return list(_EVENINGS.of(campaign))


def span_of(campaign: Campaign, number: int | None) -> tuple[Evening, int]:
    """Returns that evening, or the latest, and the position of its last entry."""
    known = [Evening(0, "", 0, 0), *evenings(campaign)]
    number = len(known) - 1 if number is None else number
    if not 0 <= number < len(known):
        there = f"the latest is {len(known) - 1}" if known[1:] else "none has been marked"
        raise Refusal(f"{campaign.name} has no evening {number}: {there}")
    later = known[number + 1 :]
    return known[number], later[0].position - 1 if later else campaign.position()


def describe_mark(entry: Entry, campaign: Campaign) -> ResultText:
    return ResultText(_title(entry) or campaign.name, "A new evening", [])


def _title(entry: Entry) -> str:
    return str(entry.params.get("title", ""))
