"""Reveals a secret roll to the players. A reveal is a mark, so undoing it hides the roll again."""

from __future__ import annotations

from typing import TYPE_CHECKING

from dicetower.campaign import marks
from dicetower.campaign.mark_cache import MarkCache
from shared_rules.errors import Refusal
from shared_rules.state.entry import EVERYONE

if TYPE_CHECKING:
    from dicetower.campaign.campaign import Campaign
    from dicetower.db.log import LoggedEntry
    from shared_rules.state.entry import Entry

REVEAL = "reveal"


def is_secret_roll(entry: Entry) -> bool:
    """Whether an entry is a roll that can be revealed. A newer version's may hold other secrets."""
    return entry.audience != EVERYONE and bool(entry.dice) and not entry.extra


def roll_revealed_by(mark: Entry) -> str:
    return str(mark.params.get("entry", ""))


def _with_reveals(later: list[LoggedEntry], start: frozenset[str]) -> frozenset[str]:
    return start.union(roll_revealed_by(mark.entry) for mark in later)


_REVEALED = MarkCache((REVEAL,), frozenset[str](), _with_reveals)


def revealed_ids(campaign: Campaign) -> frozenset[str]:
    return _REVEALED.of(campaign)


def reveal(campaign: Campaign, entry_id: str | None = None) -> LoggedEntry:
    """Reveals one roll; by default the newest that stands and is still secret."""
    with campaign.database.writing():
        revealed = revealed_ids(campaign)
        if entry_id is None:
            rolls = (each for each in campaign.log(newest=True) if is_secret_roll(each.entry))
            roll = next((x for x in rolls if not x.undone and x.entry.id not in revealed), None)
            if roll is None:
                raise Refusal("there is no secret roll to reveal")
        elif (roll := campaign.find(entry_id)) is None:
            raise Refusal(f"{campaign.name} has no entry {entry_id!r}")
        elif not is_secret_roll(roll.entry):
            raise Refusal("that entry is not a secret roll")
        elif entry_id in revealed:
            raise Refusal("that roll has been revealed already")
        elif roll.undone:
            raise Refusal("that roll has been undone")
        return marks.record(campaign, REVEAL, {"entry": roll.entry.id})
