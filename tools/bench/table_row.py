"""One line of the table, and the arithmetic that the benchmarks share."""

import math
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Line:
    what: str
    target: str
    reached: str
    met: bool | None  # None where there is no target.

    def __str__(self) -> str:
        met = {True: "Yes", False: "No", None: "-"}[self.met]
        return f"| {self.what} | {self.target} | {self.reached} | {met} |"


def percentile(samples: Iterable[float], percent: int) -> float:
    """Returns a percentile by nearest rank, so it is always one of the samples."""
    ranked = sorted(samples)
    return ranked[max(0, math.ceil(len(ranked) * percent / 100) - 1)]
