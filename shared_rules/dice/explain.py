"""The arithmetic of a logged roll, for people. What did not count is in round brackets."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.dice.die import SUMMED, signed
from shared_rules.dice.evaluate import roll
from shared_rules.dice.notation import COMPARE, COUNT, DICE, NEGATE, NUMBER, POOL

if TYPE_CHECKING:
    from typing import Any

    from shared_rules.dice.die import Thrown
    from shared_rules.dice.evaluate import Trail

_SIGNS = ("", "<", "=", "<=", ">", "", ">=")


def explain(text: str, dice: list[Thrown], times: int = 1) -> str:
    """Returns a roll's arithmetic, such as "5 +(1) +4 = 9", or "" if that is only the total."""
    if [1 for thrown in dice if thrown[2] >= SUMMED]:
        from shared_rules.dice.entered_totals import spread

        dice = spread(dice)
    trail: Trail = []
    rule = roll(text, "", times, trail)
    faces: Any = None
    end = 0
    try:
        while True:
            count = len(rule.send(faces).dice)
            faces = [dice[place][1] for place in range(end, end + count)]
            end += count
    except StopIteration as stop:
        total = stop.value[0]
    stack: list[list[str]] = []  # Each is a sum, as parts that start with their signs.
    terms: list[list[str]] = []  # Beside it, the dice as a count would list them.
    end = 0
    for step, values, kept, joined in trail:
        mark = step.mark
        shown = []
        if mark == NUMBER:
            parts = ["+" + str(step.number)]
        elif mark == DICE:
            for place, value in enumerate(values):
                if place not in joined and dice[end + place][0]:
                    own = [place] + sorted([each for each in joined if joined[each] == place])
                    faces = [dice[end + each][1] for each in own]
                    clamp = "" if sum(faces) == value else "→" + str(value)
                    parts = [signed(face) for face in faces]
                    part = _group(parts, len(own) > 1 or clamp != "") + clamp
                    part = part if place in kept else "(" + part + ")"
                    shown.append(part if part[0] == "-" else "+" + part)
            end += len(values)
            parts = _times(shown, times)
        elif mark == POOL:
            parts = [
                "+" + (_group(member) if place in kept else "(" + _group(member, False) + ")")
                for place, member in enumerate(stack[-step.number :])
                if member or place in kept
            ]
            stack, terms = stack[: -step.number], terms[: -step.number]
        else:
            parts = stack.pop()
            terms.pop()
            if mark in (NEGATE, "-"):
                parts = [("-" if part[0] == "+" else "+") + part[1:] for part in parts]
            if mark != NEGATE:
                left, listed = stack.pop(), terms.pop()
                if mark in (COMPARE, COUNT):
                    listed = [each.lstrip("+") for each in listed]
                    part = ", ".join(listed) if mark == COUNT else _group(left, False)
                    part = f"+[{part} {_SIGNS[step.number]} {_group(parts, False)}]"
                    parts = _times([part], times if mark == COUNT else 1)
                elif mark in "*/":
                    parts = _product(left, mark + _group(parts))
                else:
                    parts = left + parts
        stack.append(parts)
        terms.append(shown)
    why = _group(stack[0], False)
    return "" if why.lstrip("-").isdigit() else f"{why} = {total}"


def _times(parts: list[str], times: int) -> list[str]:
    return parts if times == 1 else _product(parts, "*" + str(times))


def _product(parts: list[str], factor: str) -> list[str]:
    bare = len(parts) == 1 and parts[0][0] == "+"
    return ["+" + _group(parts, not bare) + " " + factor]


def _group(parts: list[str], closed: bool = True) -> str:
    """The sum as text. A closed one is in square brackets, unless it is a bare number."""
    text = " ".join(parts).lstrip("+") or "0"
    return "[" + text + "]" if closed and not text.isdigit() else text
