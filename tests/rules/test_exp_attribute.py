"""EXP's attribute roll."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from play_support import entering, odds, play

from dicetower.play.params import read_params
from shared_rules.engine.play import Play
from shared_rules.errors import Refusal
from shared_rules.games.exp.attribute import ATTRIBUTE

SCORES = {"awe": 2, "cha": 3, "con": 5, "dex": 9, "int": 11, "mnd": 13, "str": 17, "soc": 19}
TABLE = {"r": {"name": "Robin", "level": 1} | SCORES, "b": {"name": "Blank"}}
DEX = {"who": "r", "attribute": "dex"}
TARGETS = {"trivial": 6, "easy": 12, "normal": 18, "hard": 24, "tough": 36}
TARGETS |= {"impossible": 48, "bizarre": 96}


@pytest.mark.parametrize("plot", [False, True])
@pytest.mark.parametrize("needs", [*TARGETS.values(), 11, 30, 31, 32, 50, 51])
def test_every_pair_of_faces_and_the_odds_that_they_add_up_to(needs, plot):
    params, counts = DEX | {"needs": needs, "plot": plot}, Counter()
    for natural, added in product(range(1, 21), repeat=2):
        entry = Play(ATTRIBUTE, params).advance(TABLE, entering([natural, added]))
        critical = natural == 20 and not plot
        total = natural + 9 + 1 + (added if critical else 0)
        outcome = "success" if total >= needs else "failure"
        flags = ["critical"] if critical else ["plot"] if natural == 20 else []
        assert (entry.result["outcome"], entry.result["total"]) == (outcome, total)
        assert (entry.result.get("flags", []), len(entry.dice)) == (flags, 1 + critical)
        counts[outcome] += 1
    expected = {outcome: Fraction(count, 400) for outcome, count in counts.items()}
    assert odds(ATTRIBUTE, TABLE, **params) == expected


@pytest.mark.parametrize(("attribute", "score"), SCORES.items())
def test_each_attribute_adds_its_own_score(attribute, score):
    for who, total in (("r", 10 + score + 1), ("b", 10)):
        played = play(ATTRIBUTE, TABLE, 10, who=who, attribute=attribute, needs=18)
        assert played.entry.result["total"] == total


@pytest.mark.parametrize(
    ("faces", "params", "title", "verdict", "why"),
    [
        (
            [20, 6],
            DEX | {"needs": 36},
            "Robin: DEX 36 tough",
            "Success",
            ["20 +6 d20 +9 DEX +1 level = 36 vs 36", "Natural 20 adds a die"],
        ),
        (
            [20],
            DEX | {"needs": 31, "plot": True},
            "Robin: DEX 31",
            "Failure",
            ["20 +9 DEX +1 level = 30 vs 31", "Plot point: no critical"],
        ),
        (
            [1],
            DEX | {"needs": 6, "bonus": -5},
            "Robin: DEX 6 trivial",
            "Success",
            ["1 +9 DEX +1 level -5 bonus = 6 vs 6"],
        ),
        ([8], {"needs": 21, "bonus": 12}, "Attribute 21", "Failure", ["8 +12 bonus = 20 vs 21"]),
        ([8], {"needs": 8, "attribute": "con"}, "CON 8", "Success", ["8 vs 8"]),
    ],
)
def test_the_story_shows_the_arithmetic(faces, params, title, verdict, why):
    story = play(ATTRIBUTE, TABLE, *faces, **params).story
    assert vars(story) == {"title": title, "verdict": verdict, "why": why}


@pytest.mark.parametrize(("word", "needs"), TARGETS.items())
def test_a_target_may_be_named(word, needs):
    assert read_params(ATTRIBUTE, {"needs": word}, TABLE) == {"needs": needs}


def test_a_persona_has_to_roll_some_attribute():
    with pytest.raises(Refusal, match="name the attribute that Robin rolls"):
        play(ATTRIBUTE, TABLE, who="r", needs=18)
