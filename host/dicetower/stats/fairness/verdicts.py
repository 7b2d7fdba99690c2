"""Judges dice together, so that comparing many of them does not find a fault by chance."""

from __future__ import annotations

from collections import Counter
from math import ceil
from typing import TYPE_CHECKING, NamedTuple

from dicetower.stats.fairness.bins import views_of
from dicetower.stats.fairness.chi_squared import fit
from dicetower.stats.fairness.loaded_face import chance_of_loaded_face, comparisons, throws_to_catch

if TYPE_CHECKING:
    from collections.abc import Sequence

    from dicetower.stats.fairness.bins import Faces, View
    from dicetower.stats.fairness.chi_squared import Fit
    from shared_rules.dice.die import Face

TOO_FEW, NO_EVIDENCE, SUSPECT = "too_few", "no_evidence", "suspect"
# The chance of any false alarm among all the dice. It leaves a margin under 1 in 100.
RISK = 0.008
_FOR_LOADED_FACES = 0.8  # Of a die's risk. The rest is for chi-squared.
_THOROUGH = 20  # With this many times the throws that it needs, a die has a full share of the risk.
_MILD = 1.5  # How much too often a face comes up on a mildly biased die.


class Throws(NamedTuple):
    """A kind of die, and how it fell for each player. A `tested` one was thrown to be judged."""

    faces: Faces
    players: Sequence[Counter[Face]]
    tested: bool = False


class Sample(NamedTuple):
    faces: Faces
    thrown: Counter[Face]
    tested: bool

    def rolls(self) -> int:
        return self.thrown.total()


class Evidence(NamedTuple):
    view: View
    fit: Fit
    chance: float


class Judgement(NamedTuple):
    """A verdict. `more` rolls would give one, or after `no_evidence` would show a mild bias.

    The evidence is the strongest, and its chance allows for all the comparisons.
    """

    sample: Sample
    verdict: str
    more: int
    evidence: Evidence | None = None


def judge_dice(dice: Sequence[Throws]) -> list[list[Judgement]]:
    """Judges each die: everyone's throws together, and then each player's if there are several.

    They share the risk by weight (Bonferroni), so those hardly thrown take little from the rest.
    """
    samples = [_samples(die) for die in dice]
    total = sum(_weight(sample) for each in samples for sample in each)
    return [[_judge(sample, total) for sample in each] for each in samples]


def _samples(die: Throws) -> list[Sample]:
    whole: Counter[Face] = Counter()
    for thrown in die.players:
        whole.update(thrown)
    parts = die.players if len(die.players) > 1 else ()
    return [Sample(die.faces, each, die.tested) for each in (whole, *parts)]


def _needs(sample: Sample) -> int:
    return max(view.needs for view in views_of(sample.faces) if view.is_drawn())


def _weight(sample: Sample) -> float:
    rolls, needs = sample.rolls(), _needs(sample)
    if rolls < needs:
        return 0.0
    return 1.0 if sample.tested else min(1.0, rolls / (_THOROUGH * needs))


def _evidence(sample: Sample, view: View) -> Evidence:
    counts = view.counts(sample.thrown)
    found, loaded = fit(counts, view.shares), chance_of_loaded_face(counts, view.shares)
    chance = min(found.chance / (1 - _FOR_LOADED_FACES), loaded / _FOR_LOADED_FACES)
    return Evidence(view, found, chance)


def _judge(sample: Sample, total: float) -> Judgement:
    rolls, weight = sample.rolls(), _weight(sample)
    if not weight:
        return Judgement(sample, TOO_FEW, _needs(sample) - rolls)
    views = [view for view in views_of(sample.faces) if rolls >= view.needs]
    worst = min((_evidence(sample, view) for view in views), key=lambda each: each.chance)
    worst = worst._replace(chance=min(1.0, worst.chance * len(views) * total / weight))
    if worst.chance <= RISK:
        return Judgement(sample, SUSPECT, 0, worst)
    shares = views[0].shares
    risk = RISK * _FOR_LOADED_FACES / comparisons(len(shares)) / len(views) / (1 + total - weight)
    more = throws_to_catch(min(shares), _MILD * min(shares), risk) - rolls
    return Judgement(sample, NO_EVIDENCE, max(0, 10 * ceil(more / 10)), worst)
