"""Finds what the laptop adds to a game, so that the layers below `games/` name no game."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from collections.abc import Iterable

    from shared_rules.state.entry import Entry

_GAMES = Path(__file__).with_name("games")


class GameHooks:
    """The defaults. A game overrides them in a class `Hooks` in `games/<name>/hooks.py`.

    A `campaign` is a `Campaign`, which this module is too low to import.
    """

    def has_expected_form(self, entry: Entry) -> bool:
        """Whether an entry has all that the game reads from it while it is merged."""
        return True

    def moot_marks(self, campaign: Any) -> frozenset[str]:
        """Returns the ids of the marks that stand but have no effect, which players never get."""
        return frozenset()

    def scene_titles(
        self, campaign: Any, slots: Iterable[tuple[int, int]]
    ) -> dict[tuple[int, int], str]:
        """Returns the title of each episode's scene, which is empty if it has none."""
        return dict.fromkeys(slots, "")


@cache
def hooks_for(game: str) -> GameHooks:
    """Returns a game's hooks, or the defaults if it has none or is unknown."""
    if not (game.isidentifier() and (_GAMES / game / "hooks.py").is_file()):
        return GameHooks()
    hooks: GameHooks = import_module(f"dicetower.games.{game}.hooks").Hooks()
    return hooks
