"""EXP's task roll."""

from collections import Counter
from fractions import Fraction

import pytest
from play_support import entering, odds, play

from shared_rules.dice.die import ENTERED
from shared_rules.engine.correction import reopen
from shared_rules.engine.odds import OutcomeSearch
from shared_rules.engine.play import Choice, Play
from shared_rules.games.exp.game import GAME
from shared_rules.games.exp.task import TASK
from shared_rules.state.entry import Entry

OTTO = {"otto": True}


@pytest.mark.parametrize(
    ("faces", "bonus", "needs", "more", "outcome", "flags"),
    [
        ([50], 10, 60, {}, "success", []),
        ([49], 10, 60, {}, "failure", []),
        ([2], -5, -3, {}, "success", []),
        ([98], 2, 101, {}, "failure", []),
        ([32], 10, 42, {}, "success", []),
        ([99, 1], 0, 100, {}, "success", ["critical"]),
        ([100, 100], 0, 201, {}, "failure", ["critical"]),
        ([100, 42], 0, 50, {}, "success", ["critical"]),
        ([1], 70, 20, {}, "failure", ["critical_fail"]),
        ([1], 19, 20, OTTO, "success", []),
        ([1], 18, 20, OTTO, "failure", ["critical_fail"]),
        ([42], 0, 42, {}, "success", ["weird_good"]),
        ([42], 0, 43, {}, "failure", ["weird_bad"]),
        ([42], 0, 300, {"story": "good"}, "failure", ["weird_bad"]),
        ([42], 5, 105, OTTO | {"story": "good"}, "failure", ["weird_bad"]),
        ([42], 5, 106, OTTO | {"story": "good"}, "success", ["otto", "weird_good"]),
        ([42], 5, 106, OTTO | {"story": "poor"}, "failure", ["otto", "weird_bad"]),
        ([42], 5, 6, OTTO | {"story": "poor"}, "failure", ["otto", "weird_bad"]),
        ([42], 5, 7, OTTO | {"story": "poor"}, "success", ["weird_good"]),
    ],
)
def test_only_the_natural_die_makes_a_roll_special(faces, bonus, needs, more, outcome, flags):
    result = play(TASK, {}, *faces, bonus=bonus, needs=needs, **more).entry.result
    assert (result["outcome"], result.get("flags", [])) == (outcome, flags)
    assert result["total"] == sum(faces) + bonus


def test_an_otto_check_asks_for_the_story():
    step = Play(TASK, {"needs": 150, "otto": True}).advance({}, entering([42]))
    assert isinstance(step, Choice)
    assert (step.name, [value for value, _ in step.options]) == ("story", ["good", "poor"])


@pytest.mark.parametrize(
    ("faces", "bonus", "verdict", "why"),
    [
        ([61], 0, "Success", ["61 vs 60"]),
        ([61], -5, "Failure", ["61 -5 bonus = 56 vs 60"]),
        ([99, 7], 0, "Success", ["99 +7 d100 = 106 vs 60", "Natural 99+ adds a die"]),
        ([1], 0, "Critical fail", ["1 vs 60", "01 fails, and earns EXPS"]),
        ([42], 0, "Weird bad", ["42 vs 60", "42: failure, and weird"]),
    ],
)
def test_the_story_shows_the_arithmetic(faces, bonus, verdict, why):
    story = play(TASK, {"t": {"name": "Tansy"}}, *faces, who="t", bonus=bonus, needs=60).story
    assert vars(story) == {"title": "Tansy: Task 60", "verdict": verdict, "why": why}


@pytest.mark.parametrize(
    ("faces", "bonus", "needs", "story", "outcome"),
    [
        ([99, 30], 20, 156, "poor", "failure"),
        ([100, 55], 0, 156, "poor", "failure"),
        ([100, 56], 0, 156, "poor", "success"),
        ([42], 0, 156, "good", "success"),
        ([42], 20, 140, "good", "success"),
        ([42], 20, 140, "poor", "failure"),
        ([98], 20, 140, "good", "failure"),
        ([1], 0, -6, "poor", "success"),
        ([42], 0, -6, "good", "success"),
        ([42], 0, -6, "poor", "failure"),
    ],
)
def test_the_rulebooks_futile_underwater_and_certain_tasks(faces, bonus, needs, story, outcome):
    assert play(TASK, {}, *faces, bonus=bonus, needs=needs, story=story, **OTTO).outcome == outcome


@pytest.mark.parametrize("needs", [-6, 50, 156])
@pytest.mark.parametrize("natural", [1, 41, 42, 99, 100])
def test_on_a_plot_point_every_face_is_only_its_number(natural, needs):
    played = play(TASK, {}, natural, needs=needs, plot=True, **OTTO)
    assert played.outcome == ("success" if natural >= needs else "failure")
    assert played.flags == ([] if natural == 41 else ["plot"])
    assert played.story.why[1:] == ([] if natural == 41 else ["Plot point: no critical"])


@pytest.mark.parametrize(
    "more", [{}, OTTO, OTTO | {"story": "good"}, OTTO | {"story": "poor"}, {"plot": True}]
)
@pytest.mark.parametrize("needs", [-6, 21, 22, 62, 63, 119, 120, 121, 156, 220, 221])
def test_odds_equal_a_count_of_every_fall(needs, more):
    params, counts = {"needs": needs, "bonus": 20} | more, Counter()
    for natural in range(1, 101):
        seconds = range(1, 101) if natural >= 99 else [1]
        for added in seconds:
            step = Play(TASK, params).advance({}, entering([natural, added]))
            outcome = "undecided" if isinstance(step, Choice) else step.result["outcome"]
            counts[outcome] += Fraction(1, 100 * len(seconds))
    assert odds(TASK, {}, **params) == counts


def test_odds_fit_a_handhelds_budget():
    assert (
        OutcomeSearch(TASK, {}, {"needs": 120, "bonus": 0}, 1300).finish()[("success", 10_000)]
        == 161
    )


@pytest.mark.parametrize(
    ("sheet", "natural", "more", "offered"),
    [
        ({}, 1, {}, True),
        ({"side": "ally"}, 1, {}, True),
        ({"side": "npc"}, 1, {}, False),
        ({}, 2, {}, False),
        ({}, 1, {"plot": True}, False),
        ({}, 1, OTTO | {"bonus": 49}, False),
    ],
)
def test_exps_are_due_after_a_critical_fail(sheet, natural, more, offered):
    table = {"t": {"name": "Tansy"} | sheet}
    entry = play(TASK, table, natural, who="t", needs=50, **more).entry
    assert GAME.due(table, entry) == (("award", {"who": "t"}) if offered else None)


def test_nothing_is_due_to_nobody():
    table = {"": {"game": "exp"}}
    assert GAME.due(table, play(TASK, table, 1, needs=50).entry) is None
    assert GAME.due(table, None) is None


def test_a_logged_task_keeps_its_shape():
    result = {"outcome": "failure", "total": 149, "flags": ["critical"]}
    dice = [[100, 99, ENTERED], [100, 30, ENTERED]]
    entry = Entry("task", {"bonus": 20, "needs": 156}, result, dice, [])
    assert TASK.describe(entry, {}).why[0] == "99 +30 d100 +20 bonus = 149 vs 156"
    assert reopen(TASK, entry, {}).used == [0, 1]
