"""Tracks which dice of the unfinished roll are being typed in, so that no smart die takes them.

Each form on each page reports its own, and they hold only for the throw that it was showing.
"""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

from dicetower.web import roll_steps
from shared_rules.engine.smart_dice import throw_key

if TYPE_CHECKING:
    from dicetower.campaign.campaign import Campaign
    from dicetower.web.pending_roll import PendingRoll
    from shared_rules.dice.die import Throw

_FORMS_KEPT = 50


def key_of(roll: PendingRoll, throw: Throw) -> str:
    return f"{roll.id}/{throw_key(roll.play, throw)}"


def note(campaign: Campaign, key: str, form: str, places: list[int]) -> None:
    """Stores one form's places, unless its throw is over. Call this within `writing()`."""
    found = roll_steps.awaiting_dice(campaign)
    if found and key_of(*found) == key:
        forms = _by_form(campaign, key) | {form: places}
        kept = [(name, typed) for name, typed in forms.items() if typed][-_FORMS_KEPT:]
        campaign.database.set_setting(_setting(campaign), json.dumps({key: dict(kept)}))


def places_in(campaign: Campaign, key: str) -> set[int]:
    return {place for places in _by_form(campaign, key).values() for place in places}


def _by_form(campaign: Campaign, key: str) -> dict[str, list[int]]:
    return dict(json.loads(campaign.database.setting(_setting(campaign)) or "{}").get(key, {}))


def _setting(campaign: Campaign) -> str:
    return f"typed/{campaign.id}"
