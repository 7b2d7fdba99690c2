"""What the laptop does differently for Electric Bastionland. `GameHooks` describes each hook."""

from __future__ import annotations

from typing import TYPE_CHECKING

from dicetower.game_hooks import GameHooks
from dicetower.games.bastionland.validate import has_valid_hits

if TYPE_CHECKING:
    from shared_rules.state.entry import Entry


class Hooks(GameHooks):
    def has_expected_form(self, entry: Entry) -> bool:
        return has_valid_hits(entry)
