"""Dice before they are thrown, and the record of one that was.

A thrown die is the list [kind, face, marks]. The kind is a number of sides, or the name of a
game's own die, which ends in its number of sides ("c12"). The face is as printed.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeAlias

    Face: TypeAlias = int | str
    Thrown: TypeAlias = list[Any]

SOURCES = ("generated", "entered", "smart", "unknown")
FUDGE = "f3"
GENERATED = 0
ENTERED = 1
SOURCE_MASK = 3
DROPPED = 4  # Thrown, but it did not count.
CARRIED = 8  # Already logged by the entry that this one corrects.
SUMMED = 16  # The face is the total of several dice, and a fourth item says how many.
HIGHEST = 32  # The face is the highest of several dice, and a fourth item lists their sides.


class Die:
    """A die to throw. With `ordinary`, a plain die stands in for it, whose n is the nth face."""

    def __init__(
        self, kind: int | str, label: str = "", faces: tuple[Face, ...] = (), ordinary: bool = False
    ) -> None:
        self.kind = kind
        self.label = label
        self.faces = faces
        self.ordinary = ordinary
        self.sides = sides_of(kind)

    def face(self, index: int) -> Face:
        return self.faces[index] if self.faces else index + 1


class Throw:
    """Dice that are thrown together. The note says what has led to them.

    Where a rule throws the same kind of die more than once, `purpose` tells the throws apart.

    `fold(so far, place, face)` sums the dice up one by one, starting from None, into all that
    matters of them for the outcome. Odds then take one run for each sum, not for each fall.

    `bulk` lists the runs of dice of which the rule needs only the total or the highest, as (first,
    count, mark); or it is the notation's steps from here on. See shared_rules.dice.entered_totals.
    """

    # A Play hands on only the dice that are missing. This then has the whole throw's faces so
    # far, with None for each of those.
    faces: Any = ()
    later = 0  # How many more dice are sure to be asked for, in the throws after this one.

    def __init__(
        self,
        dice: list[Die],
        note: str = "",
        purpose: str = "",
        fold: Callable[[Any, int, Any], Any] | None = None,
        bulk: Any = (),
    ) -> None:
        self.dice = dice
        self.note = note
        self.purpose = purpose
        self.fold = fold
        self.bulk = bulk


def sides_of(kind: int | str) -> int:
    if isinstance(kind, int):
        return kind
    return int("0" + "".join([char for char in kind if "0" <= char <= "9"]))


def die_name(kind: int | str) -> str:
    if kind == FUDGE:
        return "dF"
    return ("d" if isinstance(kind, int) else "D") + str(sides_of(kind))


def show_face(thrown: Thrown) -> str:
    """The face, in brackets if it did not count."""
    return f"({thrown[1]})" if thrown[2] & DROPPED else str(thrown[1])


def signed(amount: int) -> str:
    return f"+{amount}" if amount >= 0 else str(amount)
