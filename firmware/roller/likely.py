"""The code that most of an evening is spent in. Only a handheld with a large heap loads this."""

from __future__ import annotations

from typing import TYPE_CHECKING

from micropython import const

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from shared_rules.games.declare import Game

_SCREENS = const("party actions form rolling result chance grid quick history")
_FIRST_MODULES = const(4)  # A game lists the modules of its commonest actions first.
_LEAST_FREE_BYTES = const(70_000)


def load_likely(game: Game | None, free_bytes: Callable[[], int]) -> Iterator[bool]:
    """Yields after each module, and stops well before the heap would have to be swept."""
    names = ["roller.screens." + name for name in _SCREENS.split()]
    if game:
        names[6:6] = ["shared_rules.games." + name for name, _ in game.modules[:_FIRST_MODULES]]
    for name in names + ["roller.sync.settling", "roller.store.unfinished"]:
        if free_bytes() < _LEAST_FREE_BYTES:
            return
        __import__(name)
        yield True
