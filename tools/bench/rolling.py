"""`dicetower.roll` against the d20 package, in one process."""

import time
import warnings
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any

import dicetower
from bench.table_row import Line

EXPRESSIONS = ("1d20+5", "4d6kh3", "2d20kl1+3", "8d6", "10d6e6")
TIMES_AS_FAST = 3
_ROUNDS = 40
_ROLLS = 1000


def measure() -> Iterator[Line]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # From the old parser that it pins.
        d20 = import_module("d20")
    for expr in EXPRESSIONS:
        rounds = [(_us(dicetower.roll, expr), _us(d20.roll, expr)) for _ in range(_ROUNDS)]
        ours, theirs = map(min, zip(*rounds, strict=True))
        yield Line(
            f"`dicetower.roll` against d20, on {expr}",
            f"{TIMES_AS_FAST} times as fast",
            f"{theirs / ours:.1f} times: {ours:.1f} µs against {theirs:.1f} µs",
            theirs >= TIMES_AS_FAST * ours,
        )


def _us(roll: Callable[[str], Any], expr: str) -> float:
    """Times a roll in microseconds. The total is read, since d20 adds up only when it is asked."""
    start = time.perf_counter()
    for _ in range(_ROLLS):
        _ = roll(expr).total
    return (time.perf_counter() - start) * 1e6 / _ROLLS
