"""What the laptop does differently for free play. `GameHooks` describes each hook."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from dicetower.game_hooks import GameHooks
from dicetower.games.common import initiatives
from shared_rules.engine.play import Play
from shared_rules.engine.roll_action import ROLL
from shared_rules.state.entry import Entry

if TYPE_CHECKING:
    from dicetower.stats.fairness.past_fields import PastFields


class Hooks(GameHooks):
    sample_name = "The Old Mine"
    is_fallback = True
    dice_fields = ("initiative_roll",)

    def die_owners(self, entry: Entry, past: PastFields) -> list[Any]:
        """Replays each initiative roll to count its dice. Each has to reach the logged total."""
        found: list[str] = []
        for who, total in initiatives(entry).items() if entry.action == "initiative" else ():
            expr = past.read(entry, who, "initiative_roll") or entry.params.get("roll", "d20")
            play = Play(ROLL, {"expr": expr}, entry.dice[len(found) :])
            again = play.advance({})
            used = [place for place in play.used if place is not None]
            if not isinstance(again, Entry) or again.result["total"] != total:
                return []
            if used != list(range(len(used))):
                return []
            found += [who] * len(used)
        return found
