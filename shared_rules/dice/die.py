"""Dice before they are thrown, and the record of one that was.

A thrown die is the list [kind, face, marks]. The kind is a number of sides, or the name of a
game's own die, which ends in its number of sides ("c12"). The face is as printed.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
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
    """With `ordinary`, people throw a plain die in its place, whose n stands for the nth face."""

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


def sides_of(kind: int | str) -> int:
    if isinstance(kind, int):
        return kind
    return int("0" + "".join([char for char in kind if "0" <= char <= "9"]))


def die_name(kind: int | str) -> str:
    if kind == FUDGE:
        return "dF"
    return ("d" if isinstance(kind, int) else "D") + str(sides_of(kind))


def thrown_name(thrown: Thrown) -> str:
    if thrown[2] < SUMMED:
        return die_name(thrown[0])
    from shared_rules.dice.bulk import bulk_name

    return bulk_name(thrown)


def show_face(thrown: Thrown) -> str:
    """The face, in brackets if it did not count."""
    return f"({thrown[1]})" if thrown[2] & DROPPED else str(thrown[1])
