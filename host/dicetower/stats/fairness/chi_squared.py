"""Pearson's test of counts against the shares that they should have."""

from __future__ import annotations

from math import exp, lgamma, log, sqrt
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from collections.abc import Sequence


class Fit(NamedTuple):
    """The result of the test. `chance` is that of a fair die's counts being at least as uneven."""

    statistic: float
    degrees: int
    chance: float


def tail(statistic: float, degrees: float) -> float:
    """Returns the upper tail of the chi-squared distribution, to within about 1e-11."""
    shape, half = degrees / 2, statistic / 2
    if half <= 0:
        return 1.0
    if half > shape + 10 * sqrt(shape) + 40:
        return 0.0
    term = total = 1.0
    step = shape
    while term > total * 1e-16:
        step += 1
        term *= half / step
        total += term
    return max(0.0, 1 - total * exp(shape * log(half) - half - lgamma(shape + 1)))


def fit(counts: Sequence[int], shares: Sequence[float]) -> Fit:
    """Tests counts against their expected shares.

    With few throws the plain distribution makes rare results look rarer than they are.
    So the statistic is lowered by half a step, as counts are whole, and looked up in the
    chi-squared distribution that has its exact variance and skew (Haldane's moments).
    """
    throws, cells = sum(counts), len(counts)
    statistic = sum(x * x / share for x, share in zip(counts, shares, strict=True)) / throws
    statistic = max(0.0, statistic - throws)
    degrees = cells - 1
    if cells == 2:  # Yates's correction.
        lowered = max(0.0, sqrt(statistic) - 0.5 / sqrt(throws * shares[0] * shares[1])) ** 2
    else:
        lowered = statistic - cells / throws
    first, second = sum(1 / share for share in shares), sum(1 / share**2 for share in shares)
    variance = 2 * degrees + (first - cells**2 - 2 * cells + 2) / throws
    skew = 8 * degrees + 2 * (11 * first - 9 * cells**2 - 18 * cells + 16) / throws
    skew += (
        second - (3 * cells + 22) * first + 2 * (cells**3 + 9 * cells**2 + 14 * cells - 12)
    ) / throws**2
    like = 8 * variance**3 / skew**2
    return Fit(
        statistic, degrees, tail(like + (lowered - degrees) * sqrt(2 * like / variance), like)
    )
