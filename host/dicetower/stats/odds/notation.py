"""Works out the odds of each total of a roll, from the same program that rolls it."""

from __future__ import annotations

import operator
from fractions import Fraction
from functools import partial, reduce
from typing import TYPE_CHECKING, NamedTuple

from dicetower.stats.odds.cost_limit import CostLimit, bits_of
from dicetower.stats.odds.keep_dice import kept_weights
from dicetower.stats.odds.modifiers import TermOdds
from shared_rules.dice.evaluate import MAX_TOTAL
from shared_rules.dice.notation import COMPARE, COUNT, DICE, NEGATE, NUMBER, POOL, parse, passes
from shared_rules.errors import Refusal

if TYPE_CHECKING:
    from collections.abc import Callable

    from dicetower.stats.odds.cost_limit import Distribution
    from dicetower.stats.odds.keep_dice import Hand
    from shared_rules.dice.notation import Step

_CUT_SHORT = "Explosions are followed until the chance of another is under one in a million."
_FRACTION_COST = 30


class Odds(NamedTuple):
    totals: dict[int, Fraction]
    mean: Fraction
    note: str  # Empty if the odds are exact.


def totals(text: str, times: int = 1) -> Odds:
    """Returns the odds. Refuses a roll that is too large to work out, or that could be refused.

    `times` multiplies each dice term, as it does in a roll.
    """
    cost_limit = CostLimit()
    term_odds = TermOdds(cost_limit)
    stack: list[Distribution | list[Hand]] = []  # Dice stay hands until it is known how they score.

    def pop() -> Distribution:
        top = stack.pop()
        return (
            _scaled(cost_limit, _scored(cost_limit, top, int), times)
            if isinstance(top, list)
            else top
        )

    for step in parse(text):
        if step.mark == DICE:
            stack.append(term_odds.dice(step))
            continue
        if step.mark == NUMBER:
            spread = cost_limit.spread({step.number: 1})
        elif step.mark == POOL:
            spread = _scored(
                cost_limit, term_odds.pool(step, [pop() for _ in range(step.number)]), int
            )
        elif step.mark == NEGATE:
            spread = cost_limit.mapped(pop(), operator.neg)
        elif step.mark == COUNT:
            against = pop()
            spread = _scaled(
                cost_limit, _counted(cost_limit, stack.pop(), step.number, against), times
            )
        else:
            right = pop()
            spread = _combined(cost_limit, step, pop(), right)
        stack.append(_checked(spread))
    spread = pop()
    # Each total costs a division to lowest terms, and the caller's printing of it.
    cost_limit.spend(_FRACTION_COST * len(spread))
    cost_limit.spend(8 * len(spread), bits_of(spread), bits_of(spread))
    chances = {total: Fraction(weight, spread.denominator()) for total, weight in spread.items()}
    return Odds(chances, Fraction(spread.mean()), _CUT_SHORT if term_odds.cut_short else "")


def _checked(spread: Distribution) -> Distribution:
    if _reach(spread) > MAX_TOTAL:
        raise Refusal("a total has at most 15 digits, and that roll could have more")
    return spread


def _reach(spread: Distribution) -> int:
    return int(max(-spread.min_outcome(), spread.max_outcome()))


def _scaled(cost_limit: CostLimit, spread: Distribution, times: int) -> Distribution:
    return (
        spread if times == 1 else _checked(cost_limit.mapped(spread, lambda total: total * times))
    )


def _scored(cost_limit: CostLimit, hands: list[Hand], score: Callable[[int], int]) -> Distribution:
    scores: dict[Distribution, Distribution] = {}
    cases = []
    for hand in hands:
        if hand.whole and hand.dice:
            for die in hand.dice:
                if die not in scores:
                    scores[die] = die if score is int else cost_limit.mapped(die, score)
            sums = [cost_limit.summed(scores[die], count) for die, count in hand.dice.items()]
            cost_limit.spend(20 * len(sums))
            cases.append((hand.chance, reduce(cost_limit.added, sums)))
        else:
            cases.append((hand.chance, cost_limit.spread(kept_weights(cost_limit, hand, score))))
    return cases[0][1] if len(cases) == 1 else cost_limit.mixed(cases)


def _counted(
    cost_limit: CostLimit, hands: list[Hand], test: int, against: Distribution
) -> Distribution:
    cases = []
    for number, weight in against.items():
        spread = _scored(cost_limit, hands, partial(_point, test, number))
        cases.append((Fraction(weight, against.denominator()), spread))
    return cost_limit.mixed(cases)


def _point(test: int, number: int, value: int) -> int:
    return int(passes(value, test, number))


def _combined(
    cost_limit: CostLimit, step: Step, left: Distribution, right: Distribution
) -> Distribution:
    if step.mark == "*":
        return cost_limit.combined(left, right, operator.mul, 2 * _reach(left) * _reach(right) + 1)
    if step.mark == "/":
        if 0 in right:
            raise Refusal("that roll could divide by zero")
        return cost_limit.combined(left, right, operator.floordiv, 2 * _reach(left) + 1)
    if step.mark == "+":
        return cost_limit.added(left, right)
    gap = cost_limit.added(left, cost_limit.mapped(right, operator.neg))
    return cost_limit.mapped(gap, partial(_point, step.number, 0)) if step.mark == COMPARE else gap
