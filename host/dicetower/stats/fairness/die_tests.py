"""The marks that a handheld's "Test a die" logs: a die's name, and a run of its faces."""

from __future__ import annotations

from typing import TYPE_CHECKING

from dicetower.db.schema import kind_of
from shared_rules.engine.entry_text import describe

if TYPE_CHECKING:
    from dicetower.campaign.campaign import Campaign
    from shared_rules.engine.result_text import ResultText
    from shared_rules.state.entry import Entry


def die_tested_by(entry: Entry) -> str | None:
    """Returns the die's name, if this entry is a test of one."""
    return str(entry.params.get("name") or "Unnamed") if kind_of(entry) == "die" else None


def describe_mark(entry: Entry, campaign: Campaign) -> ResultText:
    return describe(entry, None, {})
