"""Runs the sync simulation over many seeds, or replays one.

python3 tools/dev.py run tools/simulate_sync.py [--seeds N] [--first N]
python3 tools/dev.py run tools/simulate_sync.py --seed N --verbose
"""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from typing import TYPE_CHECKING

from tests.support.sync_simulation.run import Outcome, run_seed

if TYPE_CHECKING:
    from collections.abc import Iterable


def _without_trace(seed: int) -> Outcome:
    return run_seed(seed)._replace(trace=[])


def report(outcomes: Iterable[Outcome]) -> int:
    met: Counter[str] = Counter()
    failed, count = [], 0
    for outcome in outcomes:
        count += 1
        met += outcome.met
        if outcome.failure:
            failed.append(outcome.seed)
            print(f"seed {outcome.seed}: {outcome.failure}", flush=True)
    for fault, times in sorted(met.items()):
        print(f"{times:9,}  {fault}")
    print(f"{count - len(failed):,} of {count:,} seeds passed.")
    if failed:
        print("Failed:", *failed, f"\nReplay one with --seed {failed[0]} --verbose")
    return 1 if failed else 0


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(description="Syncs three handhelds through every fault.")
    parser.add_argument("--seeds", type=int, default=10_000, metavar="N", help="how many to run")
    parser.add_argument("--first", type=int, default=0, metavar="N", help="the seed to start at")
    parser.add_argument("--seed", type=int, metavar="N", help="run only this one")
    parser.add_argument("--verbose", action="store_true", help="print all that --seed does")
    args = parser.parse_args(argv)
    if args.seed is not None:
        outcome = run_seed(args.seed)
        if args.verbose:
            print(*outcome.trace, sep="\n")
        return report([outcome])
    if args.verbose or args.seeds < 1:
        parser.error("--verbose needs --seed, and --seeds has to be at least 1")
    with ProcessPoolExecutor() as pool:
        seeds = range(args.first, args.first + args.seeds)
        return report(pool.map(_without_trace, seeds, chunksize=5))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
