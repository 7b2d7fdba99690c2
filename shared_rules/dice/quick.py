"""The action that belongs to no game: rolling notation."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.dice.die import Die, show_face
from shared_rules.dice.notation import parse
from shared_rules.games.declare import TEXT, Action, Param
from shared_rules.games.play import Result, Throw
from shared_rules.games.story import Story

if TYPE_CHECKING:
    from shared_rules.games.play import Params, Rule
    from shared_rules.table.entry import Entry
    from shared_rules.table.sheets import Table


def _roll(table: Table, params: Params) -> Rule:
    terms = parse(params["expr"])
    dice: list[Die] = []
    for term in terms:
        if term.sides:
            dice += [Die(term.sides)] * term.count
    faces = yield Throw(dice)
    total = first = 0
    dropped: list[int] = []
    for term in terms:
        if not term.sides:
            total += term.sign * term.count
            continue
        kept = [(faces[index], index) for index in range(first, first + term.count)]
        first += term.count
        for amount, keeping, highest in term.keeps:
            kept.sort(reverse=highest)
            staying = amount if keeping else max(0, len(kept) - amount)
            dropped += [index for _, index in kept[staying:]]
            kept = kept[:staying]
        total += term.sign * sum([face for face, _ in kept])
    return Result({"total": total}, [], dropped)


def _tell(entry: Entry, table: Table) -> Story:
    expr, total = entry.params["expr"], entry.result["total"]
    parts = []
    first = 0
    for term in parse(expr):
        sign = "+" if term.sign > 0 else "-"
        if term.sides:
            parts += [sign + show_face(die) for die in entry.dice[first : first + term.count]]
            first += term.count
        else:
            parts.append(sign + str(term.count))
    why = " ".join(parts).lstrip("+") + f" = {total}"
    return Story(expr, str(total), [why] if len(parts) > 1 else [])


ROLL = Action("roll", "Quick roll", (Param("expr", TEXT, "Dice", required=True),), _roll, _tell)
