"""Replaces the operating system's random bytes with seeded ones, in the tests and their children.

No two draws give the same bytes, in one process or in several, so code that fails to draw afresh
still repeats itself where a test can see it. This imports nothing that a command would not, since
some tests check what a command loads.
"""

import os
import sys

SEED_VARIABLE = "DICETOWER_TEST_SEED"
FOLDER_VARIABLE = "DICETOWER_TEST_STREAMS"
FOLDER = os.path.dirname(__file__)  # noqa: PTH120

_streams = {}


def install():
    """Makes os.urandom, and with it `secrets` and `uuid`, follow the seed in the environment."""
    os.urandom = _draw
    if "random" in sys.modules:
        sys.modules["random"]._urandom = _draw


def _draw(count):
    """Gives each module its own stream, so that a draw in another thread cannot shift the dice."""
    from hashlib import sha256, shake_256
    from itertools import count as numbers

    name = f"{os.environ[SEED_VARIABLE]} {sys._getframe(1).f_globals.get('__name__')}"
    if name not in _streams:
        _streams[name] = _claim(sha256(name.encode()).hexdigest()), numbers()
    process, draws = _streams[name]
    return shake_256(f"{name} {process} {next(draws)}".encode()).digest(count)


def _claim(stream):
    """Counts this process among those that have drawn from a stream, and returns its number."""
    number = 0
    while True:
        try:
            os.mkdir(f"{os.environ[FOLDER_VARIABLE]}/{stream}-{number}")  # noqa: PTH102
        except FileExistsError:
            number += 1
        else:
            return number
