"""Arithmetic on icepool's distributions, each step of which is priced before it is taken.

A clock would refuse a roll on a busy laptop and accept it on an idle one, and could not stop a
step that had begun. The unit of cost is one product of two small weights.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, TypeAlias

import icepool  # type: ignore[import-untyped]

from shared_rules.errors import Refusal

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping
    from fractions import Fraction

Distribution: TypeAlias = Any  # An icepool.Die: a weight for each value.

MAX_COST = 6_000_000
_CALL_COST = 150
_VALUE_COST = 12
_MAX_BITS = 13_000  # Under 4,000 digits: Python refuses to print more than 4,300.
_TOO_LARGE = "that roll is too large for exact odds. Try fewer dice, or fewer sides"


def bits_of(spread: Distribution) -> int:
    return int(spread.denominator().bit_length())


class CostLimit:
    def __init__(self) -> None:
        self.spent = 0
        self._sums: dict[Distribution, list[Distribution]] = {}

    def spend(self, products: int, bits: int = 0, other_bits: int = 0) -> None:
        """Counts the cost of multiplying weights of these lengths, and refuses past the limit."""
        words, other_words = bits // 30, other_bits // 30
        cost = products + products * (words * other_words + 4 * (words + other_words)) // 80
        if self.spent + cost > MAX_COST or max(bits, other_bits) > _MAX_BITS:
            raise Refusal(_TOO_LARGE)
        self.spent += cost

    def spread(self, weights: Mapping[int, int]) -> Distribution:
        bits = sum(weights.values()).bit_length()
        self.spend(_CALL_COST + 2 * _VALUE_COST * len(weights), bits)
        self.spend(len(weights), bits, bits)
        return icepool.Die(weights).simplify()

    def mapped(self, spread: Distribution, change: Callable[[int], int]) -> Distribution:
        self.spend(3 * len(spread), bits_of(spread))
        weights: dict[int, int] = {}
        for value, weight in spread.items():
            changed = change(value)
            weights[changed] = weights.get(changed, 0) + weight
        return self.spread(weights)

    def combined(
        self, left: Distribution, right: Distribution, operate: Callable[[int, int], int], span: int
    ) -> Distribution:
        """Applies an operator to two distributions. `span` is at least the number of results."""
        pairs = len(left) * len(right)
        self.spend(pairs + 2 * len(left), bits_of(left), bits_of(right))
        self.spend(_CALL_COST + _VALUE_COST * min(pairs, span), bits_of(left) + bits_of(right))
        return left.binary_operator(right, operate)

    def added(self, left: Distribution, right: Distribution) -> Distribution:
        span = left.max_outcome() - left.min_outcome() + right.max_outcome() - right.min_outcome()
        return self.combined(left, right, int.__add__, span + 1)

    def summed(self, spread: Distribution, count: int) -> Distribution:
        # Not icepool's `count @ spread`, which recurses once for each die.
        if spread not in self._sums:
            self._sums[spread] = [self.spread({0: 1}), spread]
        sums = self._sums[spread]
        while len(sums) <= count:
            before = self.spent
            sums.append(self.added(sums[-1], spread))
            self.require_room_for(before, count + 1 - len(sums))
        return sums[count]

    def mixed(self, cases: Iterable[tuple[Fraction, Distribution]]) -> Distribution:
        """Returns the mixture of the distributions, each weighted by its chance."""
        shares = []
        common = 1
        for chance, spread in cases:
            denominator = chance.denominator * spread.denominator()
            self.spend(10, common.bit_length(), denominator.bit_length())
            common = math.lcm(common, denominator)
            shares.append((chance.numerator, denominator, spread))
        weights: dict[int, int] = {}
        for numerator, denominator, spread in shares:
            self.spend(10 + 2 * len(spread), common.bit_length(), bits_of(spread))
            factor = common // denominator * numerator
            for value, weight in spread.items():
                weights[value] = weights.get(value, 0) + weight * factor
        return self.spread(weights)

    def require_room_for(self, before: int, times: int) -> None:
        """Refuses now if what was spent since `before` could not be spent that many more times."""
        if self.spent + (self.spent - before) * times > MAX_COST:
            raise Refusal(_TOO_LARGE)
