"""Plays packed cases for play_support.py. Runs under CPython and MicroPython alike."""

import sys
from binascii import hexlify, unhexlify

from shared_rules.engine.definitions import load_game
from shared_rules.engine.play import Play
from shared_rules.engine.roll_action import ROLL
from shared_rules.errors import Refusal
from shared_rules.protocol.packing import pack, unpack
from shared_rules.state.changes import apply


def outcome_of(case):
    game, name, table, params, dice = unpack(case)
    action = load_game(game).action(name) if game else ROLL
    try:
        entry = Play(action, params, dice).advance(table)
    except Refusal as refusal:
        return str(refusal)
    apply(table, entry.changes)
    story = action.describe(entry, table)
    return [entry.pack(), pack(table), story.title, story.verdict, story.why]


def serve():
    for line in sys.stdin:
        try:
            answer = outcome_of(unhexlify(line.strip()))
        except Exception as error:
            answer = repr(error)
        print(hexlify(pack(answer)).decode())
