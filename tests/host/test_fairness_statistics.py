"""The tests of a die against published tables, exact enumeration and seeded simulation."""

import random
from collections import Counter
from fractions import Fraction
from itertools import product
from math import comb, factorial, prod

import pytest

from dicetower.stats.fairness.chi_squared import fit, tail
from dicetower.stats.fairness.loaded_face import at_least
from dicetower.stats.fairness.verdicts import Throws, judge_dice
from tests.support.fairness_simulation import PLANS, catches, false_alarms, plain

pytestmark = pytest.mark.slow

D12 = ("X", 0, 0, 1, 1, 1, 1, 2, 2, 2, 3, 3)


def judged(faces, thrown, tested=False):
    return judge_dice([Throws(faces, [Counter(thrown)], tested)])[0][0]


@pytest.mark.parametrize(
    ("statistic", "degrees", "chance"),
    [
        (3.841, 1, 0.05),
        (10.828, 1, 0.001),
        (9.210, 2, 0.01),
        (1.145, 5, 0.95),
        (15.086, 5, 0.01),
        (20.515, 5, 0.001),
        (43.820, 19, 0.001),
        (135.807, 100, 0.01),
        (1074.679, 1000, 0.05),
    ],
)
def test_the_tail_is_that_of_the_tables(statistic, degrees, chance):
    assert tail(statistic, degrees) == pytest.approx(chance, rel=1e-3)


def test_the_tail_has_ends():
    assert (tail(0, 5), tail(1e9, 5), tail(1e9, 9999)) == (1, 0, 0)


def test_the_statistic_is_pearsons():
    assert fit([5, 8, 9, 8, 10, 20], [1 / 6] * 6)[:2] == (pytest.approx(13.4), 5)


@pytest.mark.parametrize("count", [101, 137, 150, 600])
def test_the_binomial_tail_is_exact(count):
    ways = sum(comb(600, each) * 5 ** (600 - each) for each in range(count, 601))
    assert at_least(count, 600, 1 / 6) == pytest.approx(float(Fraction(ways, 6**600)), 1e-9, 0)


@pytest.mark.parametrize(
    ("faces", "throws"),
    [(plain(2), range(10, 120)), ((-1, 0, 1), range(15, 40)), (plain(4), [20, 21, 22, 23])],
)
def test_over_every_way_to_fall_a_fair_die_is_suspect_at_most_once_in_100(faces, throws):
    for rolls in throws:
        ways = 0
        for some in product(range(rolls + 1), repeat=len(faces) - 1):
            counts = (*some, rolls - sum(some))
            thrown = dict(zip(faces, counts, strict=True))
            if counts[-1] >= 0 and judged(faces, thrown).verdict == "suspect":
                ways += factorial(rolls) // prod(map(factorial, counts))
        assert 0 < ways / len(faces) ** rolls <= 0.01, rolls


@pytest.mark.parametrize("plan", PLANS)
def test_fair_dice_are_called_suspect_in_at_most_1_campaign_in_100(plan):
    assert false_alarms(PLANS[plan], 10_000 if plan == "one die" else 1000) <= 0.01


@pytest.mark.parametrize("plan", ["one die", "a campaign"])
def test_a_d6_with_a_quarter_sixes_is_caught_9_times_in_10_in_600_rolls(plan):
    assert catches(PLANS[plan], 1000) >= 0.9


def test_repeated_faces_are_expected_more_often():
    assert judged(D12, D12 * 100).verdict == "no_evidence"
    assert judged(D12, ["X", 0, 1, 2, 3] * 240).verdict == "suspect"


def test_a_face_that_never_shows_is_caught():
    assert judged(plain(20), [*range(2, 21)] * 50).verdict == "suspect"


def test_the_same_counts_mean_less_among_many_dice():
    odd = Counter({1: 94, 2: 94, 3: 94, 4: 94, 5: 94, 6: 130})
    even = [Throws(plain(6), [Counter([*plain(6)] * 100)])] * 30
    assert judged(plain(6), odd).verdict == "suspect"
    assert judge_dice([Throws(plain(6), [odd]), *even])[0][0].verdict == "no_evidence"
    unjudged = [Throws(plain(6), [Counter([1])])] * 30
    assert judge_dice([Throws(plain(6), [odd]), *unjudged])[0][0].verdict == "suspect"


@pytest.mark.parametrize(
    ("faces", "needs"),
    [(plain(6), 30), (plain(20), 100), (D12, 60), (plain(100), 50), (plain(10_000), 50)],
)
def test_a_verdict_comes_after_just_as_many_more_rolls_as_it_said(faces, needs):
    assert judged(faces, faces[:1])[1:3] == ("too_few", needs - 1)
    assert judged(faces, {faces[0]: needs - 1})[1:3] == ("too_few", 1)
    assert judged(faces, {faces[0]: needs}).verdict == "suspect"


@pytest.mark.parametrize("sides", [4, 6, 20])
def test_the_rolls_that_it_asks_for_would_show_a_mild_bias(sides):
    rng, faces = random.Random(sides), plain(sides)
    rolls = 5 * sides + judged(faces, [*faces] * 5, True).more
    weights = [1.5] + [(sides - 1.5) / (sides - 1)] * (sides - 1)
    verdicts = [judged(faces, rng.choices(faces, weights, k=rolls)).verdict for _ in range(1000)]
    assert 880 <= verdicts.count("suspect") <= 950


@pytest.mark.parametrize(
    ("sides", "leans", "title"),
    [
        (100, lambda face: face % 10 == 7, "Units digit"),
        (100, lambda face: 90 <= face < 100, "Tens digit"),
        (1000, lambda face: face // 10 % 10 == 3, "Tens digit"),
        (37, lambda face: face < 8, "Ranges"),
    ],
)
def test_a_large_die_is_caught_long_before_each_face_has_had_its_turn(sides, leans, title):
    faces = plain(sides)
    thrown = random.Random(1).choices(faces, [4 if leans(x) else 1 for x in faces], k=150)
    found = judged(faces, thrown)
    assert (found.verdict, found.evidence.view.title) == ("suspect", title)


def test_with_enough_rolls_a_large_die_is_judged_face_by_face_too():
    doubles = [face for face in plain(100) if face % 100 % 11 == 0]  # Every digit is as common.
    assert judged(plain(100), doubles * 49).verdict == "no_evidence"
    assert judged(plain(100), doubles * 50).verdict == "suspect"
