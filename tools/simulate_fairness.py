"""Throws whole campaigns of fair dice, and of one loaded d6 among them, and judges each.

python3 tools/dev.py run tools/simulate_fairness.py [--runs N]
"""

import argparse
import sys

from tests.support.fairness_simulation import (
    EVENINGS,
    PLANS,
    catches,
    false_alarms,
    false_alarms_at_any_look,
)


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(description="Measures how often fairness verdicts are wrong.")
    parser.add_argument("--runs", type=int, default=10_000, metavar="N", help="of each campaign")
    runs = parser.parse_args(argv).runs
    if runs < 10:
        parser.error("--runs has to be at least 10")
    print(f"{'':16}{'Rolls':>8}{'False alarms':>14}{'Sixes caught':>14}{'Threes caught':>15}")
    for name, plan in PLANS.items():
        rolls = sum(sum(each) for _, each in plan)
        alarms, sixes, threes = false_alarms(plan, runs), *(catches(plan, runs, x) for x in (6, 3))
        print(f"{name:16}{rolls:8,}{alarms:14.2%}{sixes:14.1%}{threes:15.1%}", flush=True)
    looks = false_alarms_at_any_look(PLANS["a campaign"], runs // 10)
    print(f"A campaign judged after each of {EVENINGS} evenings has a false alarm in {looks:.1%}.")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
