"""`dicetower roll d20` as a whole process, against an interpreter that does nothing."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from bench.process import DICETOWER, environment
from bench.table_row import Line

MOST_TIMES = 6
_ROUNDS = 60


def measure() -> Iterator[Line]:
    commands = [*DICETOWER, "roll", "d20"], [sys.executable, "-c", "pass"]
    with tempfile.TemporaryDirectory() as home:
        _ms([*DICETOWER, "import", "--sample", "bastionland"], Path(home))
        rounds = [[_ms(each, Path(home)) for each in commands] for _ in range(_ROUNDS + 1)]
    roll, bare = map(median, zip(*rounds[1:], strict=True))  # The first compiles the bytecode.
    yield Line(
        "`dicetower roll d20` as a whole process, with a campaign",
        f"{MOST_TIMES} times `python -c pass`",
        f"{roll / bare:.1f} times: {roll:.0f} ms against {bare:.1f} ms",
        roll <= MOST_TIMES * bare,
    )


def _ms(command: list[str], home: Path) -> float:
    env = environment(home)
    start = time.perf_counter()
    subprocess.run(command, env=env, cwd=home, stdout=subprocess.DEVNULL, check=True)
    return (time.perf_counter() - start) * 1000
