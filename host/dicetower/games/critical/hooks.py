"""Critical's hooks."""

from __future__ import annotations

from typing import TYPE_CHECKING

from dicetower.game_hooks import GameHooks
from dicetower.games.critical.toolkit.cached_state import public_marks
from dicetower.games.critical.toolkit.state import SCENE, state_of

if TYPE_CHECKING:
    from collections.abc import Iterable

    from dicetower.campaign.campaign import Campaign
    from dicetower.campaign.scene_slots import Slot


class Hooks(GameHooks):
    def moot_marks(self, campaign: Campaign) -> frozenset[str]:
        return public_marks(campaign).moot

    def scene_titles(self, campaign: Campaign, slots: Iterable[Slot]) -> dict[Slot, str]:
        state = state_of(campaign.marks(SCENE))
        return {slot: state.scene(slot).title for slot in slots}
