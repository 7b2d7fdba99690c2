"""Works out the odds of the highest or lowest few of some dice.

icepool's pools are not used: they recurse once for each face, which fails on 3d1000kh2, and
they cannot be priced beforehand.
"""

from __future__ import annotations

from math import comb, prod
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from dicetower.stats.odds.cost_limit import bits_of

if TYPE_CHECKING:
    from collections.abc import Callable
    from fractions import Fraction

    from dicetower.stats.odds.cost_limit import CostLimit, Distribution

Score: TypeAlias = Any  # A number, or a tuple of faces: both can be added, and multiplied.


class Hand(NamedTuple):
    """A count of each independent die. Once sorted, those from `low` up to `high` are kept."""

    chance: Fraction
    dice: dict[Distribution, int]
    low: int
    high: int

    @classmethod
    def of(cls, chance: Fraction, dice: list[tuple[Distribution, int]]) -> Hand:
        counts: dict[Distribution, int] = {}
        for die, count in dice:
            if count:
                counts[die] = counts.get(die, 0) + count
        return cls(chance, counts, 0, sum(counts.values()))

    @property
    def size(self) -> int:
        return sum(self.dice.values())

    @property
    def whole(self) -> bool:
        return self.high - self.low == self.size

    def keeping(self, mark: str, number: int) -> Hand:
        kept = self.high - self.low
        staying = min(kept, number) if mark[0] == "k" else max(0, kept - number)
        if mark in ("kh", "dl"):
            return self._replace(low=self.high - staying)
        return self._replace(high=self.low + staying)


def kept_weights(
    cost_limit: CostLimit, hand: Hand, score: Callable[[int], Score]
) -> dict[Score, int]:
    """Returns a weight for each sum of the kept dice's scores.

    It goes through the faces from the end that is nearer to the kept dice, and tries each number
    of dice that might show that face. Once the kept ones are placed, the rest are lumped together.
    """
    size, nothing = hand.size, score(0) * 0
    if hand.low == hand.high:
        return {nothing: 1}
    falling = size - hand.low < hand.high
    first, last = (size - hand.high, size - hand.low) if falling else (hand.low, hand.high)
    cost_limit.spend(100 + 10 * sum(map(len, hand.dice)))
    faces: list[tuple[int, int, int]] = [
        (value, kind, weight) for kind, die in enumerate(hand.dice) for value, weight in die.items()
    ]
    faces.sort(reverse=falling)
    bits = sum(bits_of(die) * count for die, count in hand.dice.items())
    unseen = [die.denominator() for die in hand.dice]
    done: dict[Score, int] = {}
    # By how many of each kind of die are still to be placed.
    states: dict[tuple[int, ...], dict[Score, int]] = {tuple(hand.dice.values()): {nothing: 1}}
    for value, kind, weight in faces:
        unseen[kind] -= weight
        scored = score(value)
        after: dict[tuple[int, ...], dict[Score, int]] = {}
        for left, sums in states.items():
            placed, count = size - sum(left), left[kind]
            enough = min(last - placed, count + 1)
            # On a die's last face, all that remain show it.
            tries = range(0 if unseen[kind] else count, enough)
            cost_limit.spend((len(tries) + 1) * (15 + len(left)), bits // 4, bits // 4)
            length = 1 if isinstance(scored, int) else 10 + last - first
            cost_limit.spend((len(tries) + 1) * len(sums) * length, bits // 2, bits // 4)
            finishing = (weight + unseen[kind]) ** count
            for showing in tries:
                ways = comb(count, showing) * weight**showing
                finishing -= ways * unseen[kind] ** (count - showing)
                rest = (*left[:kind], count - showing, *left[kind + 1 :])
                gain = scored * max(0, placed + showing - max(first, placed))
                _add(after.setdefault(rest, {}), sums, gain, ways)
            if finishing:
                finishing *= prod(map(pow, unseen, (*left[:kind], 0, *left[kind + 1 :])))
                _add(done, sums, scored * (last - max(first, placed)), finishing)
        states = after
    return done


def _add(into: dict[Score, int], sums: dict[Score, int], gain: Score, ways: int) -> None:
    for total, weight in sums.items():
        into[total + gain] = into.get(total + gain, 0) + weight * ways
