"""Reads dice notation: dice and numbers, added or subtracted, with keep and drop."""

from __future__ import annotations

from shared_rules.refusal import Refusal

MAX_DICE = 1000
MAX_SIDES = 10000
MAX_LENGTH = 500
_MAX_DIGITS = 9
# Longest first. Each gives: does the number say how many to keep, and do the highest stay?
_KEEPS = (
    ("kh", True, True),
    ("kl", True, False),
    ("dl", False, True),
    ("pl", False, True),
    ("dh", False, False),
    ("ph", False, False),
    ("k", True, True),
)


class Term:
    """`count` dice of `sides`, or just the number `count` where sides is 0."""

    def __init__(self, sign: int, count: int, sides: int) -> None:
        self.sign = sign
        self.count = count
        self.sides = sides
        self.keeps: list[tuple[int, bool, bool]] = []


class _Reader:
    def __init__(self, text: str) -> None:
        self.written = text
        self.text = "".join([_plain(char) for char in text])
        self.at = 0

    def take(self, wanted: str) -> bool:
        found = self.text[self.at : self.at + len(wanted)] == wanted
        if found:
            self.at += len(wanted)
        return found

    def skip_spaces(self) -> None:
        while self.take(" "):
            pass

    def number(self) -> int | None:
        start = self.at
        while "0" <= self.text[self.at : self.at + 1] <= "9":
            self.at += 1
        if self.at - start > _MAX_DIGITS:
            raise self.fault(f"a number has at most {_MAX_DIGITS} digits", start)
        return int(self.text[start : self.at]) if self.at > start else None

    def fault(self, cause: str, at: int) -> Refusal:
        place = f"character {at + 1}" if at < len(self.text) else "the end"
        return Refusal(f'{cause}, at {place} of "{self.written}"')


def _plain(char: str) -> str:
    if char in "\u2212\u2013":
        return "-"
    if char in "\t\u00a0":
        return " "
    return char.lower() if char < "\x80" else char


def parse(text: str) -> list[Term]:
    if len(text) > MAX_LENGTH:
        raise Refusal(f"a roll is at most {MAX_LENGTH} characters long")
    reader = _Reader(text)
    terms: list[Term] = []
    while not terms or reader.at < len(text):
        sign, signed = 1, False
        while True:
            reader.skip_spaces()
            if reader.take("-"):
                sign = -sign
            elif not reader.take("+"):
                break
            signed = True
        if terms and not signed:
            raise reader.fault("expected + or -", reader.at)
        terms.append(_term(reader, sign))
        reader.skip_spaces()
    if sum([term.count for term in terms if term.sides]) > MAX_DICE:
        raise Refusal(f"a roll has at most {MAX_DICE} dice")
    return terms


def _term(reader: _Reader, sign: int) -> Term:
    start = reader.at
    count = reader.number()
    if not reader.take("d"):
        if count is None:
            raise reader.fault("expected dice such as 2d6, or a number", start)
        return Term(sign, count, 0)
    sides = 100 if reader.take("%") else reader.number()
    if sides is None:
        raise reader.fault("expected a number of sides", reader.at)
    if not 1 <= sides <= MAX_SIDES:
        raise reader.fault(f"a die has 1 to {MAX_SIDES} sides", start)
    term = Term(sign, 1 if count is None else count, sides)
    while True:
        for mark, keeping, highest in _KEEPS:
            if reader.take(mark):
                amount = reader.number()
                term.keeps.append((1 if amount is None else amount, keeping, highest))
                break
        else:
            return term
