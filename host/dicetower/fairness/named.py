"""The marks that a handheld's "Test a die" logs: a die's name, and a run of its faces."""

from __future__ import annotations

from typing import TYPE_CHECKING

from dicetower.campaign.marks import kind_of
from shared_rules.games.telling import tell

if TYPE_CHECKING:
    from dicetower.campaign.campaign import Campaign
    from shared_rules.games.story import Story
    from shared_rules.table.entry import Entry


def die_tested_by(entry: Entry) -> str | None:
    """Its name, if this entry is a test of one."""
    return str(entry.params.get("name") or "Unnamed") if kind_of(entry) == "die" else None


def tell_mark(entry: Entry, campaign: Campaign) -> Story:
    return tell(entry, None, {})
