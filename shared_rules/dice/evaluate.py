"""Rolls notation inside a rule. A die's place is its number in the order that they are asked."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.dice.die import Die, Throw
from shared_rules.dice.notation import (
    CLAMPS,
    COMPARE,
    COUNT,
    DICE,
    KEEPS,
    MAX_DICE,
    NEGATE,
    NUMBER,
    POOL,
    THROWS,
    parse,
    passes,
)
from shared_rules.errors import Refusal
from shared_rules.on_demand import on_demand

if TYPE_CHECKING:
    from collections.abc import Generator
    from typing import Any, TypeAlias

    from shared_rules.dice.notation import Step

    # A step; the value of each of its dice or members, by place; those kept; and for each die
    # that was compounded into another, that other's place.
    Trail: TypeAlias = list[tuple[Step, list[int], list[int], dict[int, int]]]

MAX_TOTAL = 999_999_999_999_999  # Exact in a browser too, whose integers end at 53 bits.


def roll(
    text: str, label: str = "", times: int = 1, trail: Trail | None = None
) -> Generator[Throw, Any, tuple[int, list[int]]]:
    """Returns the total, and the places of the dice that did not count.

    `times` multiplies each dice term. Two rolls in one rule need different labels, to keep
    their dice apart.
    """
    program = parse(text)
    stack: list[tuple[int, int, list[int]]] = []  # A total, its first place, and its kept values.
    dropped: set[int] = set()
    faces: list[int] = []  # Thrown with an earlier term's dice, and not yet used.
    end = 0
    for at, step in enumerate(program):
        mark, number, first = step.mark, step.number, end
        values: list[int] = []
        kept: list[int] = []
        joined: dict[int, int] = {}
        if mark == NUMBER:
            total = number
        elif mark == DICE:
            if number and not faces:
                rest = program[at:]
                faces = yield _request(_together(rest, label), end, f"{label}/{at}", rest)
            values, faces = faces[:number], faces[number:]
            kept = list(range(number))
            if step.modifiers:
                kept = yield from _modify(step, values, joined, first, label, f"{label}/{at}")
                counted = set(kept)
                for place in range(len(values)):
                    if joined.get(place, place) not in counted:
                        dropped.add(first + place)
            end += len(values)
            total = sum([values[place] for place in kept]) * times
        elif mark == POOL:
            members, stack = stack[-number:], stack[:-number]
            values = [member[0] for member in members]
            places = [member[1] for member in members] + [end]
            kept = yield from _modify(step, values, joined, first, "", "")
            for place in range(number):
                if place not in kept:
                    dropped.update(range(places[place], places[place + 1]))
            total, first = sum([values[place] for place in kept]), places[0]
        elif mark == NEGATE:
            total, first, _ = stack.pop()
            total = -total
        else:
            right = stack.pop()[0]
            total, first, values = stack.pop()
            total = _combine(step, total, right, values, times)
        if abs(total) > MAX_TOTAL:
            raise Refusal("a total has at most 15 digits")
        stack.append((total, first, [values[place] for place in kept]))
        if trail is not None:
            trail.append((step, values, kept, joined))
    return stack[0][0], sorted(dropped)


def _together(program: list[Step], label: str) -> list[Die]:
    """Returns the dice that can be thrown at once: up to a term that may reroll or explode."""
    dice: list[Die] = []
    for step in program:
        if step.mark == DICE:
            dice += [Die(step.kind, step.label or label, step.faces)] * step.number
            for mark, _, _ in step.modifiers:
                if mark in THROWS:
                    return dice
    return dice


def _request(dice: list[Die], thrown: int, purpose: str, bulk: Any = ()) -> Throw:
    if thrown + len(dice) > MAX_DICE:
        raise Refusal(f"a roll has at most {MAX_DICE} dice, with its rerolls and explosions")
    return Throw(dice, "", purpose, None, bulk)


@on_demand
def _modify(
    step: Step, values: list[int], joined: dict[int, int], first: int, label: str, purpose: str
) -> Generator[Throw, Any, list[int]]:
    """Changes and adds to `values` and `joined`, and returns the places that are kept."""
    kept = list(range(len(values)))
    for index, (mark, test, number) in enumerate(step.modifiers):
        if mark in KEEPS:
            ranked = sorted([(values[place], place) for place in kept])
            if mark in ("kh", "dl"):
                ranked.reverse()
            staying = number if mark[0] == "k" else max(0, len(kept) - number)
            kept = sorted([place for _, place in ranked[:staying]])
        elif mark in CLAMPS:
            for place in kept:
                values[place] = (max if mark == "min" else min)(values[place], number)
        else:
            name = (step.label or label) + (" explosion" if "!" in mark else " reroll")
            die = Die(step.kind, name.strip(), step.faces)
            due = [place for place in kept if passes(values[place], test, number)]
            turn = 0
            while due:
                turn += 1
                end = len(values)
                faces = yield _request([die] * len(due), first + end, f"{purpose}/{index}/{turn}")
                values += faces
                again = []
                for offset, place in enumerate(due):
                    if mark == "!!":
                        values[place] += faces[offset]
                        joined[end + offset] = place
                    else:
                        if mark != "!":
                            kept.remove(place)
                        kept.append(end + offset)
                    if mark != "ro" and passes(faces[offset], test, number):
                        again.append(place if mark == "!!" else end + offset)
                due = again
    return kept


def _combine(step: Step, left: int, right: int, values: list[int], times: int) -> int:
    mark = step.mark
    if mark == COUNT:
        return sum([passes(value, step.number, right) for value in values]) * times
    if mark == COMPARE:
        return int(passes(left, step.number, right))
    if mark == "/":
        if not right:
            raise Refusal("cannot divide by zero")
        return left // right
    return left * right if mark == "*" else left + right if mark == "+" else left - right
