"""Works out who threw each die of an entry, as some actions throw for several characters."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from dicetower.game_hooks import hooks_for
from shared_rules.errors import Refusal

if TYPE_CHECKING:
    from dicetower.stats.fairness.past_fields import PastFields
    from shared_rules.state.entry import Entry


def owners_of(entry: Entry, game: str, past: PastFields) -> list[str]:
    """Returns a character's id for each die, or "" where the entry does not say for sure."""
    hooks = hooks_for(game)
    found: list[Any] = []
    if entry.action in ("roll", "named-roll", *hooks.solo_actions):
        found = [entry.actor] * len(entry.dice)
    else:
        # The entry may have been abandoned before it had a result, or be from a later version.
        with suppress(LookupError, TypeError, ValueError, Refusal):
            found = hooks.die_owners(entry, past)
    owners = [each if isinstance(each, str) else "" for each in found]
    return (owners + [""] * len(entry.dice))[: len(entry.dice)]
