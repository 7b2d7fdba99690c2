"""The command that runs the sync simulation."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import simulate_sync
from tests.support.sync_simulation.run import run_seed

pytestmark = pytest.mark.slow


def test_a_seed_replays_in_another_process():
    """The trace ends with a checksum of every byte that crossed each link."""
    trace = run_seed(7).trace
    assert trace[-1].startswith("bytes ")
    assert trace != run_seed(11).trace
    for hash_seed in ("1", "2"):
        replay = subprocess.run(
            [sys.executable, Path(simulate_sync.__file__), "--seed", "7", "--verbose"],
            env=os.environ | {"PYTHONHASHSEED": hash_seed, "PYTHONUTF8": "1"},
            capture_output=True,
            encoding="utf-8",
            check=True,
        )
        assert replay.stdout.splitlines()[: len(trace)] == trace


def test_the_tool_names_the_seeds_that_fail(capsys):
    good = run_seed(0)
    assert simulate_sync.report([good]) == 0
    assert simulate_sync.report([good, good._replace(seed=5, failure="it is lost")]) == 1
    assert "seed 5: it is lost\n" in (printed := capsys.readouterr().out)
    assert "1 of 2 seeds passed.\nFailed: 5" in printed
