"""The one source of every decision in a run, and the trace that shows a replay to be the same."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

_T = TypeVar("_T")
_MASK = 2**64 - 1


class Broken(Exception):
    """An invariant of the simulation does not hold."""


class Decisions:
    """SplitMix64, which gives the same numbers under every version of Python."""

    def __init__(self, seed: int) -> None:
        self._state = seed
        self._state = self.below(2**64)

    def below(self, limit: int) -> int:
        self._state = mixed = (self._state + 0x9E3779B97F4A7C15) & _MASK
        mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9 & _MASK
        mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB & _MASK
        return (mixed ^ mixed >> 31) % limit

    def one_in(self, count: int) -> bool:
        """Returns True with a chance of one in that many, and never for 0."""
        return count > 0 and self.below(count) == 0

    def pick(self, options: Sequence[_T]) -> _T:
        return options[self.below(len(options))]

    def weighted(self, weights: Mapping[_T, int]) -> _T:
        return self.pick([option for option, weight in weights.items() for _ in range(weight)])

    def noise(self, count: int) -> bytes:
        words = (self.below(2**64).to_bytes(8) for _ in range(count // 8 + 1))
        return b"".join(words)[:count]


class Trace:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.met: Counter[str] = Counter()

    def say(self, line: str) -> None:
        self.lines.append(line)

    def meet(self, fault: str, where: str = "") -> None:
        self.met[fault] += 1
        self.say(f"! {fault} {where}".rstrip())
