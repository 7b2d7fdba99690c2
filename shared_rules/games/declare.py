"""How a game describes itself. Menus, help, web forms and import checks are made from this."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from shared_rules.games.play import Params, Rule
    from shared_rules.games.story import Story
    from shared_rules.table.entry import Entry
    from shared_rules.table.sheets import Sheet, Table

GAMES = ("critical", "bastionland", "exp")

NUMBER = "number"
FLAG = "flag"
TEXT = "text"
CHOICE = "choice"
CHARACTER = "character"

# When a parameter is decided, and how long a form remembers it.
KEPT = 0  # Offered again next time, and handed on to the next seat.
OWN = 1  # Offered again to the same character only.
ONCE = 2  # Belongs to one roll, like a Hero token.
LATE = 3  # Decided after the dice are seen; the rule asks if it has not been given.


class Param:
    """`options` holds a choice's values, a number's range, or a character's allowed sides.

    `among` names another parameter whose characters this one picks from. `follows` names one
    that this one overrides, so a form clears this when that is changed.
    """

    def __init__(
        self,
        name: str,
        kind: str,
        label: str,
        options: tuple[Any, ...] = (),
        *,
        required: bool = False,
        many: bool = False,
        start: Any = None,
        when: int = KEPT,
        among: str = "",
        follows: str = "",
    ) -> None:
        self.name = name
        self.kind = kind
        self.label = label
        self.options = options
        self.required = required
        self.many = many
        self.start = start  # What a form shows first.
        self.when = when
        self.among = among
        self.follows = follows

    def allows(self, sheet: Sheet) -> bool:
        return not self.options or sheet.get("side", "pc") in self.options


class Action:
    """`repeats` is false where doing it twice by a slip of the thumb would hurt someone."""

    def __init__(
        self,
        name: str,
        label: str,
        params: tuple[Param, ...],
        rule: Callable[[Table, Params], Rule],
        tell: Callable[[Entry, Table], Story],
        repeats: bool = True,
    ) -> None:
        self.name = name
        self.label = label
        self.params = params
        self.rule = rule
        self.tell = tell
        self.repeats = repeats


class Game:
    """`brief` and `summary` put a sheet and the shared sheet in a few characters."""

    def __init__(
        self,
        name: str,
        actions: tuple[Action, ...],
        brief: Callable[[Sheet], str],
        summary: Callable[[Sheet], str],
        disabling: tuple[str, ...],
    ) -> None:
        self.name = name
        self.actions = actions
        self.brief = brief
        self.summary = summary
        self.disabling = disabling

    def action(self, name: str) -> Action | None:
        for action in self.actions:
            if action.name == name:
                return action
        return None

    def can_act(self, sheet: Sheet) -> bool:
        return not any(mark in self.disabling for mark in sheet.get("conditions", ()))


def game_module(game: str, part: str) -> Any:
    """Imports one module of one game, so that a handheld holds only what it plays."""
    name = f"shared_rules.games.{game}.{part}"
    __import__(name)
    return sys.modules[name]


def load_game(name: str) -> Game | None:
    if name not in GAMES:
        return None
    game: Game = game_module(name, "game").GAME
    return game
