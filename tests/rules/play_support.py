"""Plays an action with given faces, on a table built by hand.

Where MicroPython is installed, it plays every one of these too, and has to agree to the byte.
"""

import atexit
import os
import subprocess
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import NamedTuple

from other_interpreter import outcome_of

from shared_rules.dice.die import ENTERED
from shared_rules.engine.definitions import GAMES, load_game
from shared_rules.engine.entry_text import describe
from shared_rules.engine.odds import OutcomeSearch
from shared_rules.engine.play import Choice, Play
from shared_rules.engine.result_text import ResultText
from shared_rules.errors import Refusal
from shared_rules.protocol.packing import pack, unpack
from shared_rules.state.changes import apply
from shared_rules.state.entry import Entry, unpack_entry
from tests.support import programs

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
MICROPYPATH = f"{ROOT}:{ROOT / 'firmware' / 'lib'}:{HERE}"


class Played(NamedTuple):
    entry: Entry
    after: dict
    story: ResultText
    asked: list  # The kinds of dice, in order.

    @property
    def outcome(self):
        return self.entry.result["outcome"]

    @property
    def flags(self):
        return self.entry.result.get("flags", [])

    def named(self, name):
        """A sheet by its name, for characters who have just been made."""
        return next(sheet for sheet in self.after.values() if sheet.get("name") == name)


def entering(faces):
    """Answers each die with the next of the faces, which it uses up."""

    def answer(die):
        face = faces.pop(0)
        assert face in (die.faces or range(1, die.sides + 1))
        return [die.kind, face, ENTERED]

    return answer


def play(action, table, *faces, **params):
    """As on the command line, a choice that the parameters do not make is declined."""
    before = repr(table)
    left = list(faces)
    roll = Play(action, params)
    try:
        while isinstance(entry := roll.advance(table, entering(left)), Choice):
            assert not entry.options[0][0], f"{entry.name} has to be chosen"
            roll.params[entry.name] = entry.options[0][0]
    except Refusal:
        _compare(action, table, roll)
        raise
    assert isinstance(entry, Entry)
    assert not left
    assert repr(table) == before
    _compare(action, table, roll)
    entry.id = f"entry{len(table)}"
    entry.name_newcomers()
    entry = unpack_entry(entry.pack())
    after = dict(table)
    assert apply(after, entry.changes) == []
    # Not through entry_text.describe(), which would hide a fault behind its plain account.
    story = action.describe(entry, after)
    assert describe(entry, action, after).why[: len(story.why)] == story.why
    return Played(entry, after, story, [die.kind for die in roll.asked])


def odds(action, table, **params):
    chances = {}
    for (outcome, out_of), ways in OutcomeSearch(action, table, params, 10**7).finish().items():
        chances[outcome] = chances.get(outcome, 0) + Fraction(ways, out_of)
    return chances


@cache
def _micropython():
    program = programs.find_micropython()
    assert program or not programs.in_ci(), programs.MICROPYTHON_ADVICE
    if not program:
        return None
    serve = "import other_interpreter; other_interpreter.serve()"
    process = subprocess.Popen(
        [program, "-c", serve],
        env=os.environ | {"MICROPYPATH": MICROPYPATH},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    )
    atexit.register(process.communicate)
    return process


def _compare(action, table, roll):
    if process := _micropython():
        game = next((name for name in GAMES if load_game(name).action(action.name) is action), "")
        case = pack([game, action.name, table, roll.params, roll.dice])
        process.stdin.write(case.hex().encode() + b"\n")
        process.stdin.flush()
        theirs = unpack(bytes.fromhex(process.stdout.readline().decode()))
        assert theirs == outcome_of(case), "MicroPython parts from CPython"
