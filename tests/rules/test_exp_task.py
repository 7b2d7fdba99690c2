"""EXP's task roll."""

import pytest
from playing import entering, play

from shared_rules.games.exp.task import TASK
from shared_rules.games.play import Choice, Play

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
