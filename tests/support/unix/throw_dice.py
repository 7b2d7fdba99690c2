"""Runs under MicroPython: throws dice from the handheld's generator, and prints how they fell.

usage: micropython throw_dice.py SEED ROLLS SIDES...

For each size it prints the count of each face, and then of each pair of faces in a row, by tenths
for a large die. The source is stirred between rolls as presses stir it, with a stuck clock.
"""

import json
import sys

from shared_rules.dice.die import Die
from shared_rules.dice.random_source import FairSource

seed, rolls, *sizes = sys.argv[1:]
source = FairSource(seed.encode())
for size in sizes:
    die = Die(int(size))
    groups = die.sides if die.sides <= 20 else 10
    faces, pairs, last = [0] * die.sides, [0] * groups**2, 0
    for number in range(int(rolls)):
        if number % 101 < 20:  # Single dice, and then a long handful.
            source.stir(b"0")
        index = source.throw(die)[1] - 1
        faces[index] += 1
        group = index * groups // die.sides
        if number % 2:
            pairs[last * groups + group] += 1
        last = group
    print(json.dumps([faces, pairs]))
