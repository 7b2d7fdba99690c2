"""Reads dice notation into a flat postfix program, as a Pico's stack has no room to recurse."""

from __future__ import annotations

from shared_rules.dice.die import FUDGE
from shared_rules.errors import Refusal
from shared_rules.on_demand import on_demand

MAX_DICE = 1000
MAX_SIDES = 10000
MAX_LENGTH = 500
MAX_BRACKETS = 8
_MAX_DIGITS = 9
_LONGEST_KEPT = 20

# The marks of steps, besides + - * and /.
NUMBER = "n"
DICE = "d"
POOL = ","
NEGATE = "~"
COMPARE = "="
COUNT = "#"

KEEPS = ("kh", "kl", "dh", "dl")
CLAMPS = ("min", "max")
THROWS = ("!", "!!", "ro", "rr")
_MODIFIERS = KEEPS + CLAMPS + THROWS
_ALIASES = {"k": "kh", "ph": "dh", "pl": "dl", "mi": "min", "ma": "max"}
_ALIASES.update({"x": "!", "e": "!", "r": "rr"})
# A test has a bit for each case that passes: less, equal and greater.
_TESTS = {"<": 1, "=": 2, "==": 2, "<=": 3, "≤": 3, ">": 4, ">=": 6, "≥": 6}
_RANKS = {COMPARE: 1, COUNT: 1, "+": 2, "-": 2, "*": 3, "/": 3, NEGATE: 4}
_PLAIN = {"−": "-", "–": "-", "—": "-", "×": "*", "÷": "/", "\t": " ", "\u00a0": " "}
_last: list[tuple[str | None, list[Step]]] = [(None, [])]


class Misread(Refusal):
    """A mistake in notation, with its position."""

    def __init__(self, cause: str, text: str, at: int) -> None:
        place = f"character {at + 1}" if at < len(text) else "the end"
        super().__init__(f'{cause}, at {place} of "{text}"')
        self.cause = cause
        self.text = text
        self.at = at


class Step:
    """One postfix instruction. `number` is a constant, a count of dice or members, or a test."""

    def __init__(self, mark: str, number: int = 0) -> None:
        self.mark = mark
        self.number = number
        self.kind: int | str = 0
        self.faces: tuple[int, ...] = ()
        self.label = ""
        self.modifiers: list[tuple[str, int, int]] = []  # Each is a mark, a test and a number.


def passes(value: int, test: int, number: int) -> bool:
    return test & (1 if value < number else 2 if value == number else 4) > 0


def parse(text: str) -> list[Step]:
    """Returns the notation's program.

    Do not change it: it is cached, as a roll is replayed often.
    """
    last, program = _last[0]
    if text != last:
        program = _parse(text)
        if len(text) <= _LONGEST_KEPT:
            _last[0] = text, program
    return program


def _parse(text: str) -> list[Step]:
    if len(text) > MAX_LENGTH:
        raise Refusal(f"a roll is at most {MAX_LENGTH} characters long")
    reader = _Reader(text)
    program: list[Step] = []
    waiting: list[Step] = []  # Operators, and each open bracket under the mark that closes it.
    depth = dice = 0
    while True:
        char = reader.peek()
        start = reader.at
        if char in "+-({":
            reader.at += 1
            if char == "-":
                waiting.append(Step(NEGATE))
            elif char != "+":
                waiting.append(Step(")" if char == "(" else "}", 1))
                depth += 1
                if depth > MAX_BRACKETS:
                    raise Misread(f"brackets go at most {MAX_BRACKETS} deep", text, start)
            continue
        step = reader.term()
        if step.mark == DICE:
            dice += step.number
            if dice > MAX_DICE:
                raise Misread(f"a roll has at most {MAX_DICE} dice", text, start)
        elif not step.number and waiting and waiting[-1].mark == "/":
            raise Misread("cannot divide by zero", text, start)
        while True:
            if reader.text[reader.at] not in "+-\n":
                reader.modify(step)
            if step.mark != POOL or step.number > 1:
                program.append(step)
            char = reader.peek()
            start = reader.at
            test = reader.test()
            while waiting and _RANKS.get(waiting[-1].mark, 0) >= (
                _RANKS[char] if char in "+-*/" else 1
            ):
                step = waiting.pop()
                program.append(step)
                if test and _RANKS[step.mark] == 1:
                    raise Misread("a second comparison needs brackets", text, start)
            if not waiting or char != waiting[-1].mark:
                break
            reader.at += 1
            depth -= 1
            step = Step(POOL, waiting.pop().number)
        if test:
            waiting.append(Step(COUNT if step.mark == DICE else COMPARE, test))
            continue
        if char in "+-*/":
            waiting.append(Step(char))
        elif not waiting:
            if char != "\n":
                reader.finish()
            return program
        elif char == ",":
            waiting[-1].number += 1
        else:
            raise Misread("expected an operator or " + waiting[-1].mark, text, start)
        reader.at += 1


class _Reader:
    def __init__(self, text: str) -> None:
        self.written = text
        self.text = ""
        self.at = 0
        for char in text:
            plain = _PLAIN.get(char, char.lower() if char < "\x80" else char)
            if plain < " " or 0xD800 <= ord(char) < 0xE000:
                raise Misread("that character cannot be shown", text, len(self.text))
            self.text += plain
        self.text += "\n"  # So that there is always a next character.

    def peek(self) -> str:
        while self.text[self.at] == " ":
            self.at += 1
        return self.text[self.at]

    def number(self, default: int | None) -> int:
        start = self.at
        while "0" <= self.text[self.at] <= "9":
            self.at += 1
        if self.at - start > _MAX_DIGITS:
            raise Misread(f"a number has at most {_MAX_DIGITS} digits", self.written, start)
        if self.at > start:
            return int(self.text[start : self.at])
        if default is None:
            raise Misread("expected a number", self.written, start)
        return default

    def test(self) -> int:
        for size in (2, 1):
            test = _TESTS.get(self.text[self.at : self.at + size])
            if test:
                self.at += size
                return test
        return 0

    def term(self) -> Step:
        start = self.at
        step = Step(NUMBER, self.number(1))
        if self.text[self.at] != "d":
            if self.at == start:
                raise Misread("expected dice such as 2d6, or a number", self.written, start)
            return step
        step.mark = DICE
        self.at += 1
        char = self.text[self.at]
        if char in "%f":
            self.at += 1
            step.kind, step.faces = (100, ()) if char == "%" else (FUDGE, (-1, 0, 1))
            return step
        step.kind = sides = self.number(-1)
        if sides < 0:
            raise Misread("expected a number of sides", self.written, self.at)
        if not 1 <= sides <= MAX_SIDES:
            raise Misread(f"a die has 1 to {MAX_SIDES} sides", self.written, start)
        return step

    @on_demand
    def modify(self, step: Step) -> None:
        """Reads the modifiers and [labels] that follow a term or a closing bracket."""
        low, high = (1, step.kind) if isinstance(step.kind, int) else (-1, 1)
        while True:
            start = self.at
            if self.peek() == "[":
                end = self.text.find("]", start)
                if end < 0:
                    raise Misread("expected ]", self.written, len(self.written))
                step.label = self.written[self.at + 1 : end].strip()
                self.at = end + 1
                continue
            self.at = start
            for size in (3, 2, 1):
                mark = self.text[start : start + size]
                mark = _ALIASES.get(mark, mark)
                if mark in _MODIFIERS:
                    break
            else:
                return
            self.at += size
            test = self.test() if mark in THROWS else 0
            usual = 1 if mark in KEEPS else high if "!" in mark and not test else None
            number = self.number(usual)
            test = test or 2
            cause = ""
            if step.mark != DICE and mark not in KEEPS:
                cause = "only dice take that modifier"
            elif step.mark != DICE and (step.mark != POOL or step.number < 2):
                cause = "keep and drop follow dice, or a pool such as {d6,d8}"
            elif self.text[start] == "x" and test == 2 and number > high:
                cause = "x explodes a die; to multiply, use *"
            elif mark in THROWS and mark != "ro" and passes(low, test, number):
                cause = "that roll would never end" if passes(high, test, number) else ""
            if cause:
                raise Misread(cause, self.written, start)
            step.modifiers.append((mark, test, number))

    @on_demand
    def finish(self) -> None:
        """Checks that the rest of the text is a label, and not notation that was mistyped."""
        text, start = self.text, self.at
        end = start
        while "a" <= text[end] <= "z":
            end += 1
        word, rest = text[start:end], text[max(end, start + 1) :]
        known = _ALIASES.get(word, word) in _MODIFIERS + ("d", "df")
        if (
            text[start - 1] != " "
            or not (word or text[start] >= "\xc0" or text[start] == "#")
            or ((known or len(word) < 2) and "0" <= rest.lstrip(" ")[0] <= "9")
            or (len(word) < 3 and ("0" <= rest[0] <= "9" or (known and rest[0] in " %!\n")))
        ):
            raise Misread("expected an operator or a label", self.written, start)
        for at in range(start, len(text) - 1):
            char, rest = text[at], text[at + 1 :]
            if (
                char in "+*<=>≤≥"
                or (char in "-/" and rest.lstrip(" ")[0] in "0123456789({\n")
                or (char == "d" and rest[0] in "0123456789%" and not "a" <= text[at - 1] <= "z")
            ):
                raise Misread("a label with dice or arithmetic in it goes in [ ]", self.written, at)
