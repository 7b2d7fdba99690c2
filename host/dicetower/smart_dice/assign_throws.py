"""Decides which place, in which waiting roll, a throw belongs to."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from shared_rules.dice.die import FUDGE, sides_of
from shared_rules.state.sheets import is_foe, name_of, seated

if TYPE_CHECKING:
    from collections.abc import Callable, Collection

    from shared_rules.state.sheets import Table

TRACKER = "tracker"
# For a roll that takes several dice, the size that gives each digit, from the highest.
_DIGITS = {100: ("d00", "d10"), 1000: ("d10", "d00", "d10")}
_DIGIT_NAMES = ("hundreds", "tens", "units")
_MOST_HELD = 200


class Slot(NamedTuple):
    place: int
    kind: int | str
    label: str


class Waiting(NamedTuple):
    """One throw of a roll. `fill(place, number)` says whether it took that."""

    key: str
    since: float  # Never earlier than the moment that it began to wait.
    where: str  # For people.
    role: str  # TRACKER, or the handheld's.
    characters: Collection[str]  # A player's handheld's.
    table: Table
    who: list[str]
    secret: bool
    slots: list[Slot]
    fill: Callable[[int, int], bool]
    typed: Collection[int] = ()  # Places that a page has filled in, and has yet to send.


class Cast(NamedTuple):
    """A die that has been thrown and has come to rest."""

    size: str
    shown: int
    began: float
    characters: Collection[str]


def players_of(characters: Collection[str], table: Table) -> frozenset[str]:
    return frozenset(x for x in seated(table) if x in characters and not is_foe(table[x]))


def _owners(slot: Slot, waiting: Waiting) -> list[str]:
    """A rule labels a die with its thrower's name wherever it is not plain from the roll."""
    table = waiting.table
    named = [x for x in seated(table) if f"{slot.label}: ".startswith(f"{name_of(table, x)}: ")]
    return named or waiting.who


def _claim(cast: Cast, slot: Slot, waiting: Waiting) -> int:
    """2 for a place that is this die's own, 1 for one that it may fill, and 0 for any other."""
    mine, owners = players_of(cast.characters, waiting.table), _owners(slot, waiting)
    if waiting.role == "player":
        if mine.isdisjoint(waiting.characters):
            return 0
        return 1 if owners and mine.isdisjoint(owners) else 2
    if not mine:
        foes = owners and not players_of(owners, waiting.table)
        return 2 if waiting.secret or foes else 1
    if waiting.secret:
        return 0
    if owners:
        return 0 if mine.isdisjoint(owners) else 2
    return int(waiting.role != "gm")


class ThrowAssigner:
    """Holds the digits of percentile dice until the rest have been thrown."""

    def __init__(self) -> None:
        self._held: dict[tuple[str, int, frozenset[str], int], Cast] = {}

    def catch(self, cast: Cast, waitings: list[Waiting]) -> str:
        """Offers it to one place at most, and says what became of it."""
        fitting = [
            (claim, waiting.since, -slot.place, number)
            for number, waiting in enumerate(waitings)
            for slot in waiting.slots
            if self._fits(cast, slot, waiting) and (claim := _claim(cast, slot, waiting))
        ]
        if not fitting:
            return "no roll was waiting for it"
        empty = [each for each in fitting if -each[2] not in waitings[each[3]].typed]
        if not empty:
            return "not used, as its box is typed in. Empty the box to throw for it"
        timely = [each for each in empty if each[1] <= cast.began]
        if not timely:
            return "it was already rolling when the roll began to wait. Throw it again"
        *_, place, number = max(timely)
        waiting = waitings[number]
        slot = next(each for each in waiting.slots if each.place == -place)
        if slot.kind not in _DIGITS:
            face = cast.shown + 2 if cast.size == "dF" else cast.shown or 10
        else:
            self._held[self._key(cast, slot, waiting, self._open(cast, slot, waiting)[0])] = cast
            self._held = dict(list(self._held.items())[-_MOST_HELD:])
            digits = self._digits(cast, slot, waiting)
            if None in digits:
                names = zip(_DIGIT_NAMES[-len(digits) :], digits, strict=True)
                lacking = " and ".join(name for name, digit in names if digit is None)
                return f"waiting for the {lacking}, or enter the whole number"
            face = int("".join(map(str, digits))) or sides_of(slot.kind)
        if waiting.fill(slot.place, face):
            return f"taken {waiting.where}"
        return "the roll had moved on"

    def _fits(self, cast: Cast, slot: Slot, waiting: Waiting) -> bool:
        if slot.kind in _DIGITS:
            return bool(self._open(cast, slot, waiting))
        return cast.size == ("dF" if slot.kind == FUDGE else f"d{sides_of(slot.kind)}")

    def _open(self, cast: Cast, slot: Slot, waiting: Waiting) -> list[int]:
        """The digits that it could give. One that has been thrown cannot be thrown again."""
        sizes, digits = _DIGITS[sides_of(slot.kind)], self._digits(cast, slot, waiting)
        return [at for at, size in enumerate(sizes) if size == cast.size and digits[at] is None]

    def _digits(self, cast: Cast, slot: Slot, waiting: Waiting) -> list[int | None]:
        count = len(_DIGITS[sides_of(slot.kind)])
        held = [self._held.get(self._key(cast, slot, waiting, at)) for at in range(count)]
        return [each and each.shown // (10 if each.size == "d00" else 1) for each in held]

    def _key(
        self, cast: Cast, slot: Slot, waiting: Waiting, digit: int
    ) -> tuple[str, int, frozenset[str], int]:
        """Only one player's dice pair up."""
        return waiting.key, slot.place, players_of(cast.characters, waiting.table), digit
