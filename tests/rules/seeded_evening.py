"""Plays seeded actions and prints all that they give. Runs under CPython and MicroPython alike.

Usage: seeded_evening.py FILE COUNT, where FILE holds a packed table.
"""

import sys
from binascii import hexlify

from shared_rules.dice.fair import FairSource, below
from shared_rules.dice.quick import ROLL
from shared_rules.games.declare import CHARACTER, FLAG, LATE, NUMBER, TEXT, load_game
from shared_rules.games.play import Choice, Play
from shared_rules.games.telling import tell, tell_effects
from shared_rules.packing import pack, unpack
from shared_rules.refusal import Refusal
from shared_rules.table.changes import apply, effects_between, revert
from shared_rules.table.entry import Author, character_id, undo_entry, unpack_entry
from shared_rules.table.sheets import seated

TERMS = ("d20", "4D6kh3", "5d4dl2kl2", "d%", "d1000", "2d10000", "999999999", "3", "d0", "é")
SIGNS = ("+", " - ", "\u2212", "+-")
source = FairSource(b"an evening")


def pick(options):
    return options[below(len(options), source.byte)]


def any_value(param, table):
    if param.kind == CHARACTER:
        return pick([each for each in seated(table) if param.allows(table[each])])
    if param.kind == NUMBER:
        return pick((1, 2, 3, 4) if param.options[1] < 100 else (-120, -6, 0, 30, 75, 150))
    if param.kind == TEXT:
        return "".join([pick(SIGNS) + pick(TERMS) for _ in range(pick((1, 2, 3)))])
    return True if param.kind == FLAG else pick(param.options)


def any_params(action, table):
    params = {}
    for param in action.params:
        if param.when != LATE and (param.required or pick((True, False, param.start is not None))):
            values = sorted({any_value(param, table) for _ in range(pick((1, 1, 2)))})
            params[param.name] = values if param.many else values[0]
    return params


def throw(die):
    """Fair dice would seldom reach the d100's special faces."""
    if die.sides == 100 and pick((True, False)):
        return [100, pick((1, 42, 99, 100)), 1]
    return source.throw(die)


def finish(play, table):
    while True:
        step = play.advance(table, throw)
        if not isinstance(step, Choice):
            return play.abandon() if pick(range(20)) == 0 else step
        print("choice", step.note, "/".join([label for _, label in step.options]))
        play.params[step.name] = pick(step.options)[0]


def show(entry, action, table):
    packed = entry.pack()
    story = tell(unpack_entry(packed), action, table)
    print("entry", hexlify(packed).decode(), character_id(entry.id, 0))
    print("story", story.title, "|", story.verdict, "|", " / ".join(story.why))


def main():
    with open(sys.argv[1], "rb") as file:  # noqa: PTH123
        start = unpack(file.read())
    game = load_game(start[""]["game"])
    author = Author(source.tag(5), source.tag(6))
    for turn in range(int(sys.argv[2])):
        if turn % 12 == 0:  # Otherwise everyone would soon be dead.
            table = dict(start)
        action = ROLL if turn % 5 == 0 else pick(game.actions)
        try:
            entry = finish(Play(action, any_params(action, table)), table)
        except Refusal as refusal:
            print("refused", str(refusal))
            continue
        author.sign(entry, "Campgn", turn)
        before = dict(table)
        apply(table, entry.changes)
        effects = effects_between(before, table)
        show(entry, action, table)
        print("effects", hexlify(pack(effects)).decode(), " / ".join(tell_effects(effects, table)))
        if entry.can_be_undone() and pick(range(8)) == 0:
            show(undo_entry(entry), None, table)
            revert(table, effects)
        print("table", game.summary(table[""]), *[game.brief(table[x]) for x in seated(table)])


if __name__ == "__main__":
    main()
