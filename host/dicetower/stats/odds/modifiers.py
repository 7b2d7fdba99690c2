"""Applies a term's modifiers, giving each set of dice that they might leave and its chance."""

from __future__ import annotations

from collections import Counter
from fractions import Fraction
from math import comb
from typing import TYPE_CHECKING

from dicetower.stats.odds.cost_limit import bits_of
from dicetower.stats.odds.keep_dice import Hand, kept_weights
from shared_rules.dice.die import Die
from shared_rules.dice.notation import CLAMPS, KEEPS, MAX_DICE, passes
from shared_rules.errors import Refusal

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from dicetower.stats.odds.cost_limit import CostLimit, Distribution
    from shared_rules.dice.notation import Step

NEGLIGIBLE = 1_000_000  # A chance of less than one in this many.
_HAND_COST = 100


class TermOdds:
    def __init__(self, cost_limit: CostLimit) -> None:
        self.cut_short = False  # Whether some explosions were not followed.
        self._cost_limit = cost_limit
        self._dice = 0  # How many the roll may need, but for a negligible chance.

    def dice(self, step: Step) -> list[Hand]:
        die = Die(step.kind, "", step.faces)
        plain = self._cost_limit.spread({int(die.face(index)): 1 for index in range(die.sides)})
        self._need(step.number)
        hands = [Hand.of(Fraction(1), [(plain, step.number)])]
        for mark, test, number in step.modifiers:
            self._cost_limit.spend(_HAND_COST * len(hands))
            if mark in KEEPS:
                hands = [hand.keeping(mark, number) for hand in hands]
            elif mark in CLAMPS:
                hands = self._clamped(hands, max if mark == "min" else min, number)
            else:
                hands = self._thrown(hands, _Throwing(self._cost_limit, plain, test, number), mark)
        return hands

    def pool(self, step: Step, members: list[Distribution]) -> list[Hand]:
        hand = Hand.of(Fraction(1), [(member, 1) for member in members])
        for mark, _, number in step.modifiers:
            hand = hand.keeping(mark, number)
        return [hand]

    def _need(self, dice: int) -> None:
        self._dice += dice
        if self._dice > MAX_DICE:
            raise Refusal(f"that roll is too large for exact odds: it may pass {MAX_DICE} dice")

    def _clamped(
        self, hands: list[Hand], clamp: Callable[[int, int], int], number: int
    ) -> list[Hand]:
        # A clamp leaves the dice in the same order, so it may as well come before a keep.
        return _changed(hands, lambda die: self._cost_limit.mapped(die, lambda v: clamp(v, number)))

    def _thrown(self, hands: list[Hand], throwing: _Throwing, mark: str) -> list[Hand]:
        hands = [each for hand in hands for each in self._laid_out(hand)]
        if not any(throwing.split(die)[0] for hand in hands for die in hand.dice):
            return hands
        most = max(hand.size for hand in hands)
        self._need(most)
        if mark == "ro":
            return _changed(hands, lambda die: throwing.replaced(die, throwing.plain))
        self._need(len(throwing.runs(most)) - 1)
        if mark == "rr":
            return _changed(hands, lambda die: throwing.replaced(die, throwing.stopping))
        self.cut_short = self.cut_short or throwing.chance > 0
        if mark == "!!":
            return _changed(hands, throwing.compounded)
        return [each for hand in hands for each in throwing.exploded(hand)]

    def _laid_out(self, hand: Hand) -> Iterator[Hand]:
        """Splits a hand into one for each set of kept faces, as those are not independent."""
        if hand.whole:
            yield hand
            return
        weights = kept_weights(self._cost_limit, hand, lambda value: (value,))
        denominator = sum(weights.values())
        bits = denominator.bit_length() + hand.chance.denominator.bit_length()
        self._cost_limit.spend(_HAND_COST * len(weights), bits, bits)
        for values, weight in weights.items():
            shown: Counter[int] = Counter(values)
            dice = [(self._cost_limit.spread({face: 1}), count) for face, count in shown.items()]
            yield Hand.of(hand.chance * Fraction(weight, denominator), dice)


def _changed(hands: list[Hand], change: Callable[[Distribution], Distribution]) -> list[Hand]:
    after = {die: change(die) for die in dict.fromkeys(die for hand in hands for die in hand.dice)}
    return [
        Hand.of(hand.chance, [(after[die], count) for die, count in hand.dice.items()])._replace(
            low=hand.low, high=hand.high
        )
        for hand in hands
    ]


class _Throwing:
    """A reroll or an explosion. A plain die shows a `going` face by `chance`, or else stops."""

    def __init__(self, cost_limit: CostLimit, plain: Distribution, test: int, number: int) -> None:
        self._cost_limit = cost_limit
        self._test = test
        self._number = number
        self._splits: dict[Distribution, tuple[Fraction, Distribution, Distribution]] = {}
        self._runs: dict[int, list[Fraction]] = {}
        self.plain = plain
        self.chance, self.going, self.stopping = self.split(plain)

    def split(self, die: Distribution) -> tuple[Fraction, Distribution, Distribution]:
        """Returns the chance that a die passes, and its distribution if it does and if not."""
        self._cost_limit.spend(10)
        if die not in self._splits:
            failing: dict[int, int] = {}
            passing: dict[int, int] = {}
            for value, weight in die.items():
                (passing if passes(value, self._test, self._number) else failing)[value] = weight
            chance = Fraction(sum(passing.values()), die.denominator())
            self._splits[die] = (
                chance,
                self._cost_limit.spread(passing),
                self._cost_limit.spread(failing),
            )
        return self._splits[die]

    def runs(self, count: int) -> list[Fraction]:
        """Returns the chances of 0, 1, 2...

        going faces while `count` plain dice are thrown to a stop.

        The last also stands for all the longer runs.
        """
        if count not in self._runs:
            chances: list[Fraction] = []
            chance, left = (1 - self.chance) ** count, Fraction(1)
            while (left - chance) * NEGLIGIBLE >= 1 and len(chances) <= MAX_DICE:
                bits = chance.denominator.bit_length()
                self._cost_limit.spend(_HAND_COST)
                self._cost_limit.spend(5, bits, bits)
                chances.append(chance)
                left -= chance
                chance *= self.chance * (count + len(chances) - 1) / len(chances)
            self._runs[count] = [*chances, left]
        return self._runs[count]

    def replaced(self, die: Distribution, fresh: Distribution) -> Distribution:
        chance, _, failing = self.split(die)
        return self._either(chance, fresh, failing)

    def compounded(self, die: Distribution) -> Distribution:
        chance, passing, failing = self.split(die)
        if not chance:
            return die
        cost_limit = self._cost_limit
        run = cost_limit.mixed(
            (share, cost_limit.summed(self.going, length) if length else cost_limit.spread({0: 1}))
            for length, share in enumerate(self.runs(1))
        )
        return self._either(
            chance, cost_limit.added(cost_limit.added(passing, run), self.stopping), failing
        )

    def exploded(self, hand: Hand) -> Iterator[Hand]:
        """Yields the hands after explosions. Each adds a run of going faces and one stop."""
        cases: list[tuple[Fraction, int, list[tuple[Distribution, int]]]] = [(hand.chance, 0, [])]
        for die, count in hand.dice.items():
            if die.equals(self.plain):
                cases = [(chance, runs + count, dice) for chance, runs, dice in cases]
                continue
            share, passing, failing = self.split(die)
            ways = range(count + 1) if 0 < share < 1 else [int(share) * count]
            self._spend(len(cases) * len(ways), hand, count * bits_of(die))
            cases = [
                (
                    chance * comb(count, hits) * share**hits * (1 - share) ** (count - hits),
                    runs + hits,
                    [*dice, (passing, hits), (failing, count - hits)],
                )
                for chance, runs, dice in cases
                for hits in ways
            ]
        for chance, runs, dice in cases:
            shares = self.runs(runs)
            bits = chance.denominator.bit_length() + shares[-1].denominator.bit_length()
            self._spend(len(shares), hand, bits)
            for length, share in enumerate(shares):
                yield Hand.of(chance * share, [*dice, (self.stopping, runs), (self.going, length)])

    def _spend(self, hands: int, like: Hand, bits: int) -> None:
        self._cost_limit.spend(hands * (_HAND_COST + 20 * len(like.dice)))
        self._cost_limit.spend(hands * 5, bits, bits)

    def _either(self, chance: Fraction, first: Distribution, second: Distribution) -> Distribution:
        cases = (chance, first), (1 - chance, second)
        return self._cost_limit.mixed((share, spread) for share, spread in cases if share)
