"""The ways to sort a die's throws into bars.

A small die has a bar for each face. A large one would need thousands of throws for that, so it is
first seen as the d10s that it is thrown as, or else by ranges and by last digit.
"""

from __future__ import annotations

from collections import Counter
from functools import lru_cache
from math import ceil
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from shared_rules.dice.die import Face

    Faces = Sequence[Face]  # What is on each side, so a face may be there several times.

_EXPECTED = 5  # The test holds only if every bar is expected to get this many.
_MOST_BARS = 20
_PLACES = ("Units", "Tens", "Hundreds", "Thousands")


class View(NamedTuple):
    title: str
    phrase: str  # Names one bar in a sentence.
    labels: list[str]
    shares: list[float]
    bar_of: dict[Face, int]
    needs: int  # Throws.

    def counts(self, thrown: Mapping[Face, int]) -> list[int]:
        counts = [0] * len(self.labels)
        for face, count in thrown.items():
            counts[self.bar_of[face]] += count
        return counts

    def is_drawn(self) -> bool:
        return len(self.labels) <= _MOST_BARS


def _view(title: str, phrase: str, faces: Faces, labels: list[str], *, sort: bool = False) -> View:
    sides = Counter(labels)
    bars = {label: at for at, label in enumerate(sorted(sides) if sort else sides)}
    bar_of = {face: bars[label] for face, label in zip(faces, labels, strict=True)}
    shares = [sides[label] / len(faces) for label in bars]
    needs = ceil(_EXPECTED * len(faces) / min(sides.values()))
    return View(title, phrase, list(bars), shares, bar_of, needs)


@lru_cache(maxsize=64)
def views_of(faces: Faces) -> list[View]:
    """Returns the ways to sort a die's throws, starting with those that are drawn."""
    each = _view("Faces", "{}", faces, [str(face) for face in faces])
    if each.is_drawn():
        return [each]
    sides, numbers = len(faces), range(1, len(faces) + 1)

    def digit(place: int, title: str) -> View:
        digits = [str(number // 10**place % 10) for number in numbers]
        return _view(title, f"The {title.lower()} {{}}", faces, digits, sort=True)

    if sides in (100, 1000, 10_000):
        places = reversed(range(len(str(sides)) - 1))
        return [*(digit(place, f"{_PLACES[place]} digit") for place in places), each]
    ends = [sides * tenth // 10 for tenth in range(11)]
    ranges = [
        f"{ends[at] + 1}–{ends[at + 1]}" for at in range(10) for _ in range(ends[at], ends[at + 1])
    ]
    return [_view("Ranges", "{}", faces, ranges), digit(0, "Last digit"), each]
