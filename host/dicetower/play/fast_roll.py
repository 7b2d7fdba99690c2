"""Rolls the commonest notation quickly, with no rule to replay and no entry to make.

That is a sum of numbers and dice, each term with at most one keep, drop or explosion. Given the
same random bytes, it rolls what `shared_rules.dice.evaluate` does, which is left everything else.
"""

from __future__ import annotations

import os
from functools import cache, lru_cache
from typing import NamedTuple

from shared_rules.dice.die import GENERATED, SOURCES
from shared_rules.dice.notation import DICE, KEEPS, MAX_DICE, NEGATE, NUMBER, Step, parse, passes
from shared_rules.errors import Refusal

_MOST_SIDES = 255  # A face has to fit a byte.


class RolledDie(NamedTuple):
    sides: int
    face: int | str
    source: str
    counted: bool


class RolledTotal(NamedTuple):
    """Real dice that were given as their total."""

    sides: int
    count: int  # type: ignore[assignment]  # It hides the tuple's method, to match the JSON.
    total: int
    source: str
    counted: bool


class RolledHighest(NamedTuple):
    """A pool of real dice that was given as its highest face. `sides` is its largest die's."""

    sides: int
    face: int
    source: str
    counted: bool
    highest_of: list[int]


Rolled = RolledDie | RolledTotal | RolledHighest


class Roll(NamedTuple):
    total: int
    dice: list[Rolled]


class _Die:
    """Lookup tables that turn random bytes into faces as `random_source` does, and into records."""

    def __init__(self, sides: int) -> None:
        share = 256 // sides
        # Bytes past the last whole share would favour some faces, so they are thrown away.
        self.unfair = bytes(range(share * sides, 256))
        self.faces = bytes(byte // share + 1 for byte in range(share * sides)).ljust(256, b"\0")
        self.counted, self.dropped = (
            [RolledDie(sides, face, SOURCES[GENERATED], counts) for face in range(sides + 1)]
            for counts in (True, False)
        )

    def throw(self, count: int) -> bytes:
        faces = os.urandom(count).translate(self.faces, self.unfair)
        while len(faces) < count:
            faces += os.urandom(count - len(faces)).translate(self.faces, self.unfair)
        return faces


_die = cache(_Die)


class _Term:
    def __init__(self, step: Step, sides: int) -> None:
        self.sign = 1
        self.count = step.number
        self.die = _die(sides)
        self.drops: slice | None = None  # Of the dice, ranked from lowest to highest.
        self.stops = b""  # If it explodes, the faces that do not.
        for mark, test, number in step.modifiers:
            if mark in KEEPS:
                some = min(number, self.count)
                kept = some if mark[0] == "k" else self.count - some
                self.drops = slice(self.count - kept) if mark in ("kh", "dl") else slice(kept, None)
            else:
                self.stops = bytes(x for x in range(1, sides + 1) if not passes(x, test, number))


class Sum:
    def __init__(self, number: int, terms: list[_Term]) -> None:
        self.number = number
        self.terms = terms

    def negate(self) -> None:
        self.number = -self.number
        for term in self.terms:
            term.sign = -term.sign

    def roll(self) -> Roll:
        total = self.number
        dice: list[Rolled] = []
        for term in self.terms:
            die, first = term.die, len(dice)
            faces = latest = die.throw(term.count)
            while term.stops and len(faces) <= MAX_DICE:
                if not (due := len(latest.translate(None, term.stops))):
                    break
                latest = die.throw(due)
                faces += latest
            value = 0
            for face in faces:
                value += face
                dice.append(die.counted[face])
            if term.drops:
                for place in sorted(range(term.count), key=faces.__getitem__)[term.drops]:
                    value -= faces[place]
                    dice[first + place] = die.dropped[faces[place]]
            total += term.sign * value
        if len(dice) > MAX_DICE:
            raise Refusal(f"a roll has at most {MAX_DICE} dice, with its rerolls and explosions")
        return tuple.__new__(Roll, (total, dice))  # Roll() is a call in Python that does this.


@lru_cache(maxsize=256)
def read_sum(expr: str) -> Sum | None:
    """Parses notation that is a plain sum, or returns None for any other."""
    stack: list[Sum] = []
    for step in parse(expr):
        if step.mark == NUMBER:
            stack.append(Sum(step.number, []))
        elif step.mark == DICE and isinstance(step.kind, int) and _is_plain(step, step.kind):
            stack.append(Sum(0, [_Term(step, step.kind)]))
        elif step.mark == NEGATE:
            stack[-1].negate()
        elif step.mark in ("+", "-"):
            right = stack.pop()
            if step.mark == "-":
                right.negate()
            stack[-1].number += right.number
            stack[-1].terms += right.terms
        else:
            return None
    return stack[0]


def _is_plain(step: Step, sides: int) -> bool:
    marks = [mark for mark, _, _ in step.modifiers]
    return sides <= _MOST_SIDES and len(marks) <= 1 and set(marks) <= {*KEEPS, "!"}
