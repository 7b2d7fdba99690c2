"""Marks: entries that change no sheet, such as a clue shown or the start of an evening.

What they keep track of is worked out from those that stand, so undoing one takes it back. They
stay on the laptop.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from shared_rules.engine.result_text import ResultText, caption
from shared_rules.state.entry import EVERYONE, GM, Entry

if TYPE_CHECKING:
    from dicetower.campaign.campaign import Campaign, Logged

_PREFIX = "mark-"
# For each kind, the module whose `tell_mark(entry, campaign)` puts it into words.
_TELLERS = {
    "die": "dicetower.fairness.named",
    "evening": "dicetower.files.evenings",
    "reveal": "dicetower.campaign.reveals",
    "scene": "dicetower.toolkit.telling",
    "component": "dicetower.toolkit.telling",
    "counter": "dicetower.toolkit.telling",
}


def kind_of(entry: Entry) -> str | None:
    """None for an entry that is no mark."""
    return entry.action.removeprefix(_PREFIX) if entry.action.startswith(_PREFIX) else None


def record(campaign: Campaign, kind: str, facts: dict[str, Any], *, secret: bool = False) -> Logged:
    entry = Entry(_PREFIX + kind, facts, {}, [], [])
    entry.audience = GM if secret else EVERYONE
    return campaign.record(entry)


def tell(entry: Entry, campaign: Campaign) -> ResultText:
    kind = kind_of(entry) or ""
    try:
        story: ResultText = import_module(_TELLERS[kind]).tell_mark(entry, campaign)
    except (LookupError, TypeError, ValueError):  # It is from a later version.
        return ResultText(caption(kind), "Marked", [])
    return story
