"""The exact test of whether any one face comes up too often, as on a loaded die.

Chi-squared spreads its attention over every way of being uneven, and needs more throws for this.
"""

from __future__ import annotations

from math import exp, lgamma, log, sqrt
from statistics import NormalDist
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Sequence


def at_least(count: int, throws: int, share: float) -> float:
    """Returns the upper tail of the binomial distribution, or 1 for a count up to the mean."""
    if count <= throws * share:
        return 1.0
    ways = lgamma(throws + 1) - lgamma(count + 1) - lgamma(throws - count + 1)
    term = total = exp(ways + count * log(share) + (throws - count) * log(1 - share))
    while term > total * 1e-12:
        term *= (throws - count) / (count + 1) * share / (1 - share)
        total += term
        count += 1
    return total


def comparisons(faces: int) -> int:
    """Returns the correction for multiple comparisons, for every face but the highest."""
    return 2 * (faces - 1)


def chance_of_loaded_face(counts: Sequence[int], shares: Sequence[float]) -> float:
    """Bounds the chance that a fair die has a face this far ahead. The bound may exceed 1.

    The highest face is the one that dice are loaded for, so it has half the risk to itself.
    """
    throws = sum(counts)
    most = {share: count for count, share in sorted(zip(counts[:-1], shares[:-1], strict=True))}
    others = min(at_least(count, throws, share) for share, count in most.items())
    return min(2 * at_least(counts[-1], throws, shares[-1]), comparisons(len(counts)) * others)


def throws_to_catch(share: float, biased: float, chance: float) -> float:
    """Estimates the throws that expose a `biased` face at that chance, 9 times in 10."""
    normal = NormalDist()
    limit, margin = -normal.inv_cdf(chance), normal.inv_cdf(0.9)
    spread = limit * sqrt(share * (1 - share)) + margin * sqrt(biased * (1 - biased))
    lean = 1 + (limit**2 - 1) * (1 - 2 * share) / 3  # Counts are whole, and their tail is long.
    return (spread / (biased - share)) ** 2 + lean / (biased - share)
