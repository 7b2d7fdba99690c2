"""Critical's individual check."""

from collections import Counter

import pytest
from play_support import entering, play

from shared_rules.engine.play import Choice, Play
from shared_rules.errors import Refusal
from shared_rules.games.critical.check import CHECK
from shared_rules.games.critical.dice import die_of
from shared_rules.games.critical.skills import SKILLS, attribute_of

VISOR = {"name": "visor", "reroll": ["stealth"]}
CHARM = {"name": "Charm", "reroll": ["physical"]}


def table(tokens=2, **sheet):
    rook = {"name": "Rook", "main": "physical", "skills": ["combat", "driving"]} | sheet
    return {"": {"hero_tokens": tokens}, "r": rook}


def check(at, *faces, skill="empathy", difficulty=2, **params):
    params |= {"skill": skill} if skill else {}
    return play(CHECK, at, *faces, who="r", difficulty=difficulty, **params)


def test_the_d12_has_the_games_own_faces():
    assert Counter(die_of({}, 12).faces) == {"X": 1, 0: 2, 1: 4, 2: 3, 3: 2}


def test_each_attribute_has_three_skills():
    under = {}
    for skill in SKILLS:
        under.setdefault(attribute_of(skill), set()).add(skill)
    assert under == {
        "physical": {"athletics", "combat", "stealth"},
        "dexterity": {"know-how", "driving", "survival"},
        "mental": {"knowledge", "investigation", "perception"},
        "social": {"negotiation", "manipulation", "empathy"},
    }


@pytest.mark.parametrize(
    ("skill", "attribute", "total"),
    [
        ("empathy", None, 1),
        ("stealth", None, 2),
        ("driving", None, 2),
        ("combat", None, 3),
        ("combat", "mental", 2),
        ("empathy", "physical", 2),
        (None, "physical", 2),
        (None, "social", 1),
    ],
)
def test_the_main_attribute_and_a_skill_add_one_each(skill, attribute, total):
    assert check(table(), 1, skill=skill, attribute=attribute).entry.result["total"] == total


@pytest.mark.parametrize(
    ("face", "skill", "difficulty", "outcome"),
    [
        (1, "empathy", 2, "failure"),
        (2, "empathy", 2, "success"),
        (3, "empathy", 2, "success"),
        (2, "combat", 2, "critical_success"),
        (0, "combat", 1, "critical_success"),
        (0, "empathy", 1, "failure"),
        ("X", "combat", 1, "critical_failure"),
    ],
)
def test_the_total_decides_and_twice_the_difficulty_is_critical(face, skill, difficulty, outcome):
    assert check(table(), face, skill=skill, difficulty=difficulty).outcome == outcome


def test_the_story_shows_the_arithmetic():
    story = check(table(), 2, skill="combat").story
    assert vars(story) == {
        "title": "Rook: Combat 2",
        "verdict": "Critical success",
        "why": ["2 +1 Physical +1 Combat = 4 vs 2", "Any advantage is doubled"],
    }


def test_cards_add_up_and_keep_their_names_as_written():
    cards = table(
        equipment=[
            {"name": "x_ray", "bonus": {"empathy": 1, "social": 1, "combat": 5}},
            {"name": "Map", "bonus": {"driving": 1}},
        ],
        statuses=[{"name": "ébloui", "effect": {"bonus": -1, "difficulty": 1}}],
    )
    assert check(cards, 2).story.why == ["2 +2 x_ray -1 ébloui = 3 vs 3", "Difficulty 2 +1 ébloui"]


def test_exhaustion_moves_both_thresholds():
    tired = table(conditions=["exhausted"])
    outcomes = [check(tired, face, skill="combat").outcome for face in (0, 1, 3)]
    assert outcomes == ["failure", "success", "success"]


def test_no_card_takes_the_difficulty_below_one():
    eased = table(statuses=[{"name": "Elated", "effect": {"difficulty": -5}}])
    assert check(eased, 0).outcome == "failure"


def test_a_hero_token_adds_the_d8_and_is_spent():
    played = check(table(), 0, 7, difficulty=4, hero=True)
    assert played.asked == ["c12", "c8"]
    assert (played.outcome, played.story.why) == ("success", ["0 +7 D8 = 7 vs 4"])
    assert played.after[""]["hero_tokens"] == 1


@pytest.mark.parametrize(
    ("tokens", "hero", "left", "remark"),
    [
        (0, False, 1, []),
        (3, False, 4, []),
        (4, False, 4, ["A fifth token is lost"]),
        (9, False, 4, ["A fifth token is lost"]),
        (1, True, 1, ["Token spent and won back"]),
        (4, True, 4, ["Token spent and won back"]),
    ],
)
def test_an_x_fails_whatever_the_d8_and_earns_a_token(tokens, hero, left, remark):
    played = check(table(tokens), "X", *[8] * hero, hero=hero)
    assert played.outcome == "critical_failure"
    assert "total" not in played.entry.result
    assert played.after[""]["hero_tokens"] == left
    assert played.story.why[2:] == remark


@pytest.mark.parametrize(
    ("faces", "reroll", "total"),
    [(["X", 2, 1], ["d12"], 4), ([3, 8, 1], ["d8"], 5), ([3, 8, 0, 1], ["d8", "d12"], 2)],
)
def test_rerolled_faces_stand_even_when_worse(faces, reroll, total):
    played = check(table(equipment=[VISOR]), *faces, skill="stealth", hero=True, reroll=reroll)
    assert played.entry.result["total"] == total
    assert played.after[""]["hero_tokens"] == 1


def test_a_reroll_for_an_attribute_covers_its_skills():
    played = check(table(equipment=[CHARM]), 0, "X", skill="athletics", reroll=["d12"])
    assert played.outcome == "critical_failure"
    assert played.story.why[-1] == "Set aside: D12 0"


def test_each_source_rerolls_once():
    both = table(equipment=[VISOR, CHARM])
    played = check(both, "X", 0, 2, skill="stealth", reroll=["d12"], reroll2=["d12"])
    assert played.story.why == ["2 +1 Physical = 3 vs 2", "Set aside: D12 X, D12 0"]


def test_a_reroll_is_offered_after_the_dice_unless_they_cannot_be_bettered():
    at, params = table(equipment=[VISOR]), {"who": "r", "skill": "stealth", "difficulty": 2}
    offer = Play(CHECK, params).advance(at, entering([0]))
    assert isinstance(offer, Choice)
    assert offer.note == "Failure, 1 vs 2. visor can reroll."
    assert [value for value, _ in offer.options] == [[], ["d12"]]
    assert check(at, 3, skill="stealth").outcome == "critical_success"


@pytest.mark.parametrize(
    ("at", "params", "cause"),
    [
        (table(), {"skill": None}, "a skill or an attribute"),
        (table(0), {"hero": True}, "no Hero token"),
        (table(conditions=["out"]), {}, "Rook is out"),
        (table(equipment=[VISOR]), {"reroll": ["d12"]}, "no equipment"),
        (table(equipment=[VISOR]), {"skill": "stealth", "reroll": ["d8"]}, "no D8"),
        (table(equipment=[VISOR, CHARM]), {"skill": "stealth", "reroll2": ["d12"]}, "a first"),
    ],
)
def test_a_check_that_cannot_be_made_is_refused_before_any_die(at, params, cause):
    with pytest.raises(Refusal, match=cause):
        check(at, **params)


@pytest.mark.parametrize(
    ("d8", "outcome"), [(1, "failure"), (3, "success"), (7, "critical_success")]
)
def test_joanna_hacks_the_agency(d8, outcome):
    joanna = table(main="dexterity", skills=["know-how"])
    played = check(joanna, 1, d8, skill="know-how", difficulty=5, hero=True)
    assert (played.outcome, played.entry.result["total"]) == (outcome, 3 + d8)


def test_a_check_needs_no_sheet():
    played = play(CHECK, {}, 1, bonus=2, difficulty=3)
    assert vars(played.story) == {
        "title": "Check 3",
        "verdict": "Success",
        "why": ["1 +2 Bonus = 3 vs 3"],
    }
    assert play(CHECK, {}, "X", difficulty=3).after == {"": {"hero_tokens": 1}}


def test_an_entry_of_the_first_release_is_made_and_told_alike():
    at = table(conditions=["exhausted"])
    entry = check(at, 1, 2, skill="combat", hero=True).entry
    bonuses = [1, "physical", 1, "combat"]
    facts = {"outcome": "success", "needs": 3, "total": 5, "bonuses": bonuses}
    assert entry.result == facts | {"harder": [1, "exhausted"]}
    assert entry.changes == [["add", "", "hero_tokens", -1, 0, 4]]
    why = ["1 +2 D8 +1 Physical +1 Combat = 5 vs 3", "Difficulty 2 +1 Exhausted"]
    assert CHECK.describe(entry, at).why == why
