"""Real dice that are entered as one number: a sum's total, or the highest of a pool.

The rule is sent that number for the first of those dice, and 0 for the others, which leaves a sum
or a maximum as it is. The log gets one item, and no faces.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.dice.die import ENTERED, HIGHEST, SUMMED, die_name
from shared_rules.dice.names import list_dice

if TYPE_CHECKING:
    from shared_rules.dice.die import Die, Throw, Thrown


class Bulk:
    """Dice entered as one number, from `low` to `high`. `mark` is SUMMED or HIGHEST."""

    def __init__(self, mark: int, dice: list[Die]) -> None:
        self.mark = mark
        self.dice = dice
        die, sides = dice[0], [each.sides for each in dice]
        if mark == SUMMED:
            self.low = len(dice) * int(die.face(0))
            self.high = len(dice) * int(die.face(die.sides - 1))
            self.name = str(len(dice)) + die_name(die.kind)
        else:
            self.low, self.high = 1, max(sides)
            self.name = list_dice(sides)

    def thrown(self, number: int) -> Thrown:
        if self.mark == SUMMED:
            return [self.dice[0].kind, number, ENTERED | SUMMED, len(self.dice)]
        return [self.high, number, ENTERED | HIGHEST, [die.sides for die in self.dice]]


def offered(throw: Throw) -> dict[int, Bulk]:
    """Returns the runs of missing dice that one number will do for, by their first die's index."""
    found = {}
    for first, count, mark in runs_of(throw):
        if throw.faces[first : first + count] == [None] * count:
            index = throw.faces[:first].count(None)
            found[index] = Bulk(mark, throw.dice[index : index + count])
    return found


def covers(thrown: Thrown, throw: Throw, at: int) -> int:
    """Returns how many of a throw's dice, from `at` on, this number stands for, or 0."""
    for first, count, mark in runs_of(throw):
        if first == at and thrown[2] & mark:
            fitting = Bulk(mark, throw.dice[at : at + count]).thrown(0)
            if (thrown[0], thrown[3:]) == (fitting[0], fitting[3:]):
                return count
    return 0


def spread(dice: list[Thrown]) -> list[Thrown]:
    """Expands totals into one item for each die. A die whose face is unknown has the kind 0."""
    every = []
    for thrown in dice:
        count = thrown[3] if thrown[2] & SUMMED else len(thrown[3]) if thrown[2] & HIGHEST else 1
        every += [thrown] + [[0, 0, 0]] * (min(count, 1000) - 1)
    return every


def runs_of(throw: Throw) -> list[tuple[int, int, int]]:
    """Returns a throw's runs, each as the first die's place, how many there are, and the mark."""
    runs = throw.bulk
    if runs and type(runs[0]) is not tuple:
        from shared_rules.dice.total_terms import bulk_terms

        runs = bulk_terms(runs)
    return [run for run in runs if run[1] > 1]
