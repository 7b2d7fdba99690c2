"""Rolls a million dice with the handheld's generator under real MicroPython, and tests them.

python3 tools/dev.py run tools/check_generator.py [--rolls N] [--seed TEXT]
"""

from __future__ import annotations

import argparse
import json
import sys
from pathlib import Path

from dicetower.stats.fairness.chi_squared import Fit, fit
from tests.support import programs
from tests.support.unix_port import SCRIPTS, run_micropython

ROOT = Path(__file__).resolve().parent.parent
SIZES = (4, 6, 8, 10, 12, 20, 100, 1000)
RISK = 0.01  # Of failing a sound generator, shared among all the tests.
FEWEST = 5 * max(SIZES) * len(SIZES)


def examine(micropython: str, rolls: int, seed: str, root: Path = ROOT) -> dict[int, list[Fit]]:
    """For each size, the fit of its faces and of its pairs. `root` is where shared_rules is."""
    args = [SCRIPTS / "throw_dice.py", seed, -(-rolls // len(SIZES)), *SIZES]
    lines = run_micropython(micropython, *args, folder=root)
    return {
        sides: [fit(counts, [1 / len(counts)] * len(counts)) for counts in json.loads(line)]
        for sides, line in zip(SIZES, lines, strict=True)
    }


def failures(fits: dict[int, list[Fit]]) -> list[int]:
    limit = RISK / sum(map(len, fits.values()))
    return [sides for sides, each in fits.items() if min(x.chance for x in each) < limit]


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(description="Tests the generator under real MicroPython.")
    parser.add_argument("--rolls", type=int, default=1_000_000, metavar="N", help="of all sizes")
    parser.add_argument("--seed", default="dicetower", metavar="TEXT")
    args = parser.parse_args(argv)
    if args.rolls < FEWEST:
        parser.error(f"--rolls has to be at least {FEWEST}, for the d{max(SIZES)}'s sake")
    micropython = programs.find_micropython()
    if micropython is None:
        parser.error(programs.MICROPYTHON_ADVICE)
    fits = examine(micropython, args.rolls, args.seed)
    for sides, each in fits.items():
        faces, pairs = (f"{x.statistic:7.1f} on {x.degrees:3}, p = {x.chance:.3f}" for x in each)
        print(f"{f'd{sides}':>5}   faces {faces}   pairs {pairs}")
    if failed := failures(fits):
        print("Suspect:", *(f"d{sides}" for sides in failed))
        print("A sound generator fails with 1 seed in 100, so try another with --seed.")
        return 1
    print(f"No evidence of bias in {args.rolls:,} rolls.")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
