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
    """A roll that waits for dice.

    `fill(place, number)` offers it a face, and says if it took it.
    """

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


class Throw(NamedTuple):
    """A die that has been thrown and has come to rest."""

    size: str
    shown: int
    began: float
    characters: Collection[str]


def players_of(characters: Collection[str], table: Table) -> frozenset[str]:
    return frozenset(x for x in seated(table) if x in characters and not is_foe(table[x]))


def _owners(slot: Slot, waiting: Waiting) -> list[str]:
    """Returns who is to throw a die: the character that its label names, or else whoever rolls."""
    table = waiting.table
    named = [x for x in seated(table) if f"{slot.label}: ".startswith(f"{name_of(table, x)}: ")]
    return named or waiting.who


def _rank(throw: Throw, slot: Slot, waiting: Waiting) -> int:
    """Ranks a place for a die: 2 if it is the die's own, 1 if the die may fill it, and else 0."""
    mine, owners = players_of(throw.characters, waiting.table), _owners(slot, waiting)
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
    """Gives throws to waiting rolls, and holds a percentile die's digit until the rest come."""

    def __init__(self) -> None:
        self._held: dict[tuple[str, int, frozenset[str], int], Throw] = {}

    def assign(self, throw: Throw, waitings: list[Waiting]) -> str:
        """Offers a throw to one place at most, and returns a text that says what became of it."""
        fitting = [
            (waiting, slot)
            for waiting in waitings
            for slot in waiting.slots
            if self._fits(throw, slot, waiting) and _rank(throw, slot, waiting)
        ]
        if not fitting:
            return "no roll was waiting for it"
        empty = [(waiting, slot) for waiting, slot in fitting if slot.place not in waiting.typed]
        if not empty:
            return "not used, as its box is typed in. Empty the box to throw for it"
        timely = [(waiting, slot) for waiting, slot in empty if waiting.since <= throw.began]
        if not timely:
            return "it was already rolling when the roll began to wait. Throw it again"
        # The die's own place wins, then the newest roll, and then that roll's first place.
        by_rank = {(_rank(throw, slot, w), w.since, -slot.place): (w, slot) for w, slot in timely}
        waiting, slot = by_rank[max(by_rank)]
        if slot.kind not in _DIGITS:
            face = throw.shown + 2 if throw.size == "dF" else throw.shown or 10
        else:
            self._held[self._key(throw, slot, waiting, self._open(throw, slot, waiting)[0])] = throw
            self._held = dict(list(self._held.items())[-_MOST_HELD:])
            digits = self._digits(throw, slot, waiting)
            if None in digits:
                names = zip(_DIGIT_NAMES[-len(digits) :], digits, strict=True)
                lacking = " and ".join(name for name, digit in names if digit is None)
                return f"waiting for the {lacking}, or enter the whole number"
            face = int("".join(map(str, digits))) or sides_of(slot.kind)
        if waiting.fill(slot.place, face):
            return f"taken {waiting.where}"
        return "the roll had moved on"

    def _fits(self, throw: Throw, slot: Slot, waiting: Waiting) -> bool:
        if slot.kind in _DIGITS:
            return bool(self._open(throw, slot, waiting))
        return throw.size == ("dF" if slot.kind == FUDGE else f"d{sides_of(slot.kind)}")

    def _open(self, throw: Throw, slot: Slot, waiting: Waiting) -> list[int]:
        """Lists the missing digits of a percentile roll that this die could give."""
        sizes, digits = _DIGITS[sides_of(slot.kind)], self._digits(throw, slot, waiting)
        return [at for at, size in enumerate(sizes) if size == throw.size and digits[at] is None]

    def _digits(self, throw: Throw, slot: Slot, waiting: Waiting) -> list[int | None]:
        count = len(_DIGITS[sides_of(slot.kind)])
        held = [self._held.get(self._key(throw, slot, waiting, at)) for at in range(count)]
        return [each and each.shown // (10 if each.size == "d00" else 1) for each in held]

    def _key(
        self, throw: Throw, slot: Slot, waiting: Waiting, digit: int
    ) -> tuple[str, int, frozenset[str], int]:
        """Returns the key of a held digit.

        It names the player, so that only their own dice pair up.
        """
        return waiting.key, slot.place, players_of(throw.characters, waiting.table), digit
