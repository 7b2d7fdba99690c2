"""Simulates campaigns of fair and loaded dice, to count wrong fairness verdicts."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

import numpy as np

from dicetower.stats.fairness.verdicts import SUSPECT, Judgement, Throws, judge_dice
from shared_rules.games.critical.dice import die_of

if TYPE_CHECKING:
    from collections.abc import Sequence

    from dicetower.stats.fairness.bins import Faces
    from shared_rules.dice.die import Face

    Plan = list[tuple[Faces, Sequence[int]]]  # Each die, and how often each player throws it.
    Dice = list[tuple[Faces, list[Counter[Face]]]]

LOADED_ROLLS = 600
EVENINGS = 20


def plain(sides: int) -> Faces:
    return range(1, sides + 1)


_D12, _D6, _FUDGE = die_of({}, 12).faces, die_of({}, 6).faces, (-1, 0, 1)
_FEWEST = {2: 10, 4: 20, 6: 30, 8: 40, 10: 50, 12: 60, 20: 100, 30: 50, 100: 50, 1000: 50}
_PLAYERS = {6: 200, 4: 40, 8: 120, 10: 60, 12: 60, 20: 400, 100: 100}
_GM = {6: 1000, 8: 400, 20: 1500, 100: 600, 1000: 300}
PLANS: dict[str, Plan] = {
    "one die": [(plain(6), [600])],
    "barely enough": [
        *((plain(sides), [rolls] * 5) for sides, rolls in _FEWEST.items()),
        *[(_D12, [60] * 5), (_D6, [30] * 5), (_FUDGE, [15] * 5)],
    ],
    "a campaign": [
        *((plain(sides), [rolls] * 5) for sides, rolls in _PLAYERS.items()),
        *((plain(sides), [rolls]) for sides, rolls in _GM.items()),
        *[(_D12, [300]), (_D6, [200]), (_FUDGE, [100])],
    ],
    "a long campaign": [(plain(sides), [600] * 5) for sides in _PLAYERS],
}


def _throw(
    rng: np.random.Generator, faces: Faces, rolls: int, shares: Sequence[float] | None = None
) -> Counter[Face]:
    counts = rng.multinomial(rolls, shares or np.full(len(faces), 1 / len(faces)))
    thrown: Counter[Face] = Counter()
    for side in counts.nonzero()[0].tolist():
        thrown[faces[side]] += int(counts[side])
    return thrown


def _play(rng: np.random.Generator, plan: Plan) -> Dice:
    return [(faces, [_throw(rng, faces, rolls) for rolls in each]) for faces, each in plan]


def _judged(dice: Dice) -> list[Judgement]:
    return [each for die in judge_dice([Throws(*die) for die in dice]) for each in die]


def _any_suspect(dice: Dice) -> bool:
    return any(each.verdict == SUSPECT for each in _judged(dice))


def false_alarms(plan: Plan, runs: int) -> float:
    rng = np.random.default_rng(1)
    return sum(_any_suspect(_play(rng, plan)) for _ in range(runs)) / runs


def catches(plan: Plan, runs: int, face: int = 6) -> float:
    """Returns how often the first player's loaded d6 gets their own rolls called suspect."""
    rng, caught = np.random.default_rng(2), 0
    loaded = [0.25 if each == face else 0.15 for each in plain(6)]
    for _ in range(runs):
        dice = _play(rng, plan)
        parts = next(parts for faces, parts in dice if faces == plain(6))
        parts[0] = _throw(rng, plain(6), LOADED_ROLLS, loaded)
        caught += any(
            each.verdict == SUSPECT and each.sample.thrown == parts[0] for each in _judged(dice)
        )
    return caught / runs


def false_alarms_at_any_look(plan: Plan, runs: int) -> float:
    """Returns the rate of false alarms when a campaign is judged after each evening."""
    rng, alarms = np.random.default_rng(3), 0
    evening: Plan = [(faces, [rolls // EVENINGS for rolls in each]) for faces, each in plan]
    for _ in range(runs):
        dice = _play(rng, evening)
        for _ in range(EVENINGS):
            if _any_suspect(dice):
                alarms += 1
                break
            for (_, parts), (_, more) in zip(dice, _play(rng, evening), strict=True):
                for thrown, added in zip(parts, more, strict=True):
                    thrown.update(added)
    return alarms / runs
