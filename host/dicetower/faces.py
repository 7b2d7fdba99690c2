"""Answers a rule's requests on the laptop: with the faces that were typed, or with fair dice."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from shared_rules.dice.die import ENTERED, FUDGE, Die, die_name
from shared_rules.dice.fair import FairSource
from shared_rules.refusal import Refusal

if TYPE_CHECKING:
    from shared_rules.dice.die import Face, Thrown

_DIGITS = {10: 1, 100: 2, 1000: 3}
_FUDGE = {"+": "1", "+1": "1", "-": "-1", "\u2212": "-1", "\u22121": "-1"}


class Faces:
    """`typed` lists faces in the order that they are asked for; "?" generates that one."""

    def __init__(self, typed: str | None) -> None:
        self._source = FairSource(os.urandom(32))
        self._typed = None if typed is None else typed.split(",") if typed.strip() else []
        self._used = 0

    def answer(self, die: Die) -> Thrown:
        if self._typed is None:
            return self._source.throw(die)
        if self._used == len(self._typed):
            purpose = f" ({die.label})" if die.label else ""
            raise Refusal(
                f"too few dice: {self._used} given, and a {die_name(die.kind)}{purpose} comes next"
            )
        text = self._typed[self._used].strip()
        self._used += 1
        return self._source.throw(die) if text == "?" else [die.kind, read_face(die, text), ENTERED]

    def refuse_leftovers(self) -> None:
        if self._typed is not None and self._used < len(self._typed):
            raise Refusal(f"too many dice: {len(self._typed)} given, {self._used} needed")


def read_face(die: Die, text: str) -> Face:
    if die.kind == FUDGE:
        text = _FUDGE.get(text, text)
    elif die.ordinary and not text.isalpha():
        return die.face(int(read_face(Die(die.sides), text)) - 1)
    if die.faces:
        for face in die.faces:
            if str(face).casefold() == text.casefold():
                return face
        known = ", ".join(dict.fromkeys(map(str, die.faces)))
    else:
        number = _number(die.sides, text)
        if 1 <= number <= die.sides:
            return number
        known = f"1 to {die.sides}"
    raise Refusal(f"{text!r} is not a face of a {die_name(die.kind)}, which shows {known}")


def _number(sides: int, text: str) -> int:
    """The number that text stands for, or 0. All noughts are a decimal die's highest face."""
    width = _DIGITS.get(sides, 0)
    parts = [part.strip() for part in text.split("/")]
    if not all(part.isascii() and part.isdigit() and len(part) <= 6 for part in parts):
        return 0
    if len(parts) > 1:
        # Each die shows one digit, alone or followed by its place's noughts: 6 or 60.
        if len(parts) != width or any(
            part[1:] not in ("", "0" * (width - 1 - place)) for place, part in enumerate(parts)
        ):
            return 0
        text = "".join(part[0] for part in parts)
    return sides if text == "0" * width else int(text)
