"""The tests' own seeding: the same in every run, and yet never the same twice within one."""

import os
import secrets
import subprocess
import sys
from uuid import uuid4

import seeded_bytes

DRAW = "import os, secrets; print(os.urandom(8).hex(), os.urandom(8).hex(), secrets.token_hex(8))"


def draws_of_two_processes(folder, seed):
    folder.mkdir()
    env = os.environ | {seeded_bytes.FOLDER_VARIABLE: str(folder), seeded_bytes.SEED_VARIABLE: seed}
    command = [sys.executable, "-c", DRAW]
    return [word for _ in range(2) for word in subprocess.check_output(command, env=env).split()]


def test_children_draw_the_same_in_each_run_and_nothing_twice(tmp_path):
    first = draws_of_two_processes(tmp_path / "first", "one")
    assert draws_of_two_processes(tmp_path / "again", "one") == first
    assert len({*first, *draws_of_two_processes(tmp_path / "other", "two")}) == 12


def test_this_process_draws_from_the_id_of_the_test():
    drawn = os.urandom(4).hex(), secrets.token_hex(4), uuid4().hex[:8]
    assert drawn == ("8d34d69f", "01c9119e", "76c66391")
