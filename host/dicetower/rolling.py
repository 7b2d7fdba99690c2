"""Rolls notation without a campaign, for Python programs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from dicetower.faces import Faces
from dicetower.sums import Roll, RolledDie, RolledHighest, RolledTotal, read_sum
from shared_rules.dice.die import DROPPED, HIGHEST, SOURCE_MASK, SOURCES, SUMMED
from shared_rules.dice.quick import ROLL
from shared_rules.games.play import Choice, Play, Throw
from shared_rules.refusal import Refusal

if TYPE_CHECKING:
    from dicetower.sums import Rolled
    from shared_rules.dice.die import Thrown
    from shared_rules.table.entry import Entry
    from shared_rules.table.sheets import Table


def roll(expr: str, dice: str | None = None) -> Roll:
    """Rolls notation such as "4d6kh3" and logs nothing. Bad input raises Refusal.

    `dice` gives the faces of real dice, as the command line's --dice does.
    """
    if dice is None and (plain := read_sum(expr)):
        return plain.roll()
    entry = finish(Play(ROLL, {"expr": expr}), {}, dice)
    return Roll(entry.result["total"], [_rolled(thrown) for thrown in entry.dice])


def _rolled(thrown: Thrown) -> Rolled:
    sides, face, marks = thrown[:3]
    source, counted = SOURCES[marks & SOURCE_MASK], not marks & DROPPED
    if marks & SUMMED:
        return RolledTotal(sides, thrown[3], face, source, counted)
    if marks & HIGHEST:
        return RolledHighest(sides, face, source, counted, thrown[3])
    return RolledDie(sides, face, source, counted)


def finish(play: Play, table: Table, typed: str | None) -> Entry:
    """Plays to the end with nobody to ask: a choice that may be declined is declined."""
    faces = Faces(typed)
    generate = faces.answer if typed is None else None
    while isinstance(step := play.advance(table, generate), Throw | Choice):
        if isinstance(step, Throw):
            play.dice += faces.answer_all(step)
            continue
        values = [value for value, _ in step.options]
        if values[0]:
            shown = ",".join(str(thrown[1]) for thrown in play.dice)
            answers = " or ".join(f"{step.name}={value}" for value in values)
            raise Refusal(f"{step.note} Play it again with the dice {shown} and {answers}")
        play.params[step.name] = values[0]
    faces.refuse_leftovers()
    return step
