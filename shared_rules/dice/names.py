"""What to call a thrown die, or several that were entered as one number."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.dice.die import HIGHEST, SUMMED, die_name

if TYPE_CHECKING:
    from shared_rules.dice.die import Thrown


def thrown_name(thrown: Thrown) -> str:
    """Names a logged die, such as "d6", "8d6" or "highest of d6, d8"."""
    rest = thrown[3] if thrown[3:] else None
    if thrown[2] & SUMMED and type(rest) is int:
        return str(rest) + die_name(thrown[0])
    if thrown[2] & HIGHEST and type(rest) is list and {type(each) for each in rest} == {int}:
        return "highest of " + list_dice(rest)
    return die_name(thrown[0])


def list_dice(sides: list[int]) -> str:
    if min(sides) == max(sides):
        return str(len(sides)) + die_name(sides[0])
    return ", ".join([die_name(each) for each in sides])
