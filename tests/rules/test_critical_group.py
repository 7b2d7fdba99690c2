"""Critical's group checks and initiative."""

from itertools import product

import pytest
from play_support import entering
from test_critical_table import MERC, do, party

from shared_rules.engine.play import Play
from shared_rules.engine.turns import waiting
from shared_rules.errors import Refusal
from shared_rules.games.critical.game import GAME

LENS = {"name": "Lens", "reroll": ["perception"]}
LOOK = {"skill": "perception", "difficulty": 3}


def test_the_best_result_counts_and_an_x_only_when_all_fail():
    for faces in product(("X", 1, 2, 3), repeat=3):
        for difficulty in (1, 3):
            played = do(party(), "group-check", *faces, skill="perception", difficulty=difficulty)
            best = max([face for face in faces if face != "X"], default=None)
            if (best or 0) >= difficulty:
                outcome = "critical_success" if best >= 2 * difficulty else "success"
            else:
                outcome = "critical_failure" if "X" in faces else "failure"
            assert (played.outcome, played.entry.result.get("total")) == (outcome, best)
            assert played.after[""]["hero_tokens"] == 2 + (outcome == "critical_failure")


def test_lost_in_the_woods():
    story = do(party({"hero_tokens": 4}), "group-check", 1, 2, "X", **LOOK).story
    assert vars(story) == {
        "title": "Group: Perception 3",
        "verdict": "Critical failure",
        "why": ["Joanna 1, Luke 2, Max X", "Any loss is doubled", "A fifth token is lost"],
    }


def test_each_has_their_own_bonus_and_difficulty():
    table = party(max={"conditions": ["exhausted"]})
    played = do(table, "group-check", 0, 0, 1, skill="investigation", difficulty=2)
    assert (played.outcome, played.story.why) == ("failure", ["Joanna 0, Luke 0, Max 2 vs 3"])


@pytest.mark.parametrize("luke", [{"conditions": ["out"]}, {"in_scene": False}, {"side": "ally"}])
def test_only_pcs_who_are_there_and_standing_roll(luke):
    assert do(party(luke=luke), "group-check", 1, 2, **LOOK).story.why == ["Joanna 1, Max 2"]


def test_tokens_are_spent_and_dice_come_in_party_order():
    played = do(party(), "group-check", 0, 5, 1, 1, 1, hero=["max", "joanna"], **LOOK)
    assert played.asked == ["c12", "c8", "c12", "c12", "c8"]
    assert (played.entry.result["total"], played.after[""]["hero_tokens"]) == (5, 0)


@pytest.mark.parametrize(
    ("again", "params", "total", "dropped"),
    [
        ([3], {"reroll": ["luke"]}, 7, [1]),
        ([8], {"reroll_d8": ["luke"]}, 9, [2]),
        ([0, 1], {"reroll": ["luke"], "reroll_d8": ["luke"]}, 1, [1, 2]),
        (["X", 2], {"reroll": ["luke"], "reroll2": ["luke"]}, 6, [1, 4]),
    ],
)
def test_rerolled_dice_come_last_and_stand(again, params, total, dropped):
    table = party(luke={"equipment": [LENS, LENS]})
    played = do(table, "group-check", 0, 1, 4, 0, *again, hero=["luke"], **LOOK, **params)
    assert played.entry.result["total"] == total
    assert [at for at, die in enumerate(played.entry.dice) if die[2] & 4] == dropped


def test_a_reroll_is_offered_to_those_who_have_one_while_it_can_matter():
    table = party(luke={"equipment": [LENS]}, max={"equipment": [LENS]})
    offer = Play(GAME.action("initiative"), {}).advance(table, entering([0, "X", 1]))
    assert [value for value, _ in offer.options] == [[], ["luke"], ["max"], ["luke", "max"]]
    won = Play(GAME.action("initiative"), {}).advance(table, entering([2, "X", 1]))
    assert won.result["outcome"] == "success"


def test_a_group_check_is_nobodys_action():
    table = party({"round": 1}, luke={"help": [2], "cover": 1, "suppressed": True})
    played = do(table, "group-check", 1, 1, 1, skill="perception")
    assert (played.outcome, played.after) == ("failure", table)


@pytest.mark.parametrize(
    ("boss", "faces", "first"),
    [
        ({}, (0, 2, 0), "merc"),
        ({}, (0, 3, "X"), "joanna"),
        ({"conditions": ["out"]}, (0, 2, 0), "joanna"),
        ({"in_scene": False}, (0, 2, 0), "joanna"),
    ],
)
def test_initiative_is_against_the_toughest_foe_standing(boss, faces, first):
    played = do(party(boss=MERC | {"difficulty": 3} | boss), "initiative", *faces)
    now, left = waiting(GAME, played.after)
    assert (now, left[0]) == (1, first)
    assert played.story.verdict == ("Foes first" if first == "merc" else "PCs first")


def test_a_botched_initiative_earns_a_token_and_the_gm_a_reroll():
    after = do(party(), "initiative", 0, "X", 1).after
    assert after[""]["hero_tokens"] == 3
    assert [who for who in after if after[who].get("struck")] == ["luke"]


@pytest.mark.parametrize(("side", "first"), [("pc", "joanna"), ("npc", "merc")])
def test_an_ambush_needs_no_dice(side, first):
    assert waiting(GAME, do(party(), "initiative", first=side).after)[1][0] == first


@pytest.mark.parametrize(("shared", "cover"), [({}, 1), ({"round": 4}, None)])
def test_cover_carries_into_a_fight_but_not_into_another(shared, cover):
    after = do(party(shared, luke={"cover": 1}), "initiative", first="pc").after
    assert after["luke"].get("cover") == cover


@pytest.mark.parametrize(
    ("table", "name", "params", "cause"),
    [
        (party(), "group-check", {"difficulty": 2}, "a skill or an attribute"),
        (party(), "group-check", {"skill": "combat"}, "needs a difficulty"),
        (party(), "group-check", LOOK | {"hero": ["joanna", "luke", "max"]}, "no Hero token"),
        (party(), "group-check", LOOK | {"reroll": ["max"]}, "Max has no equipment"),
        (party(), "group-check", LOOK | {"reroll_d8": ["max"]}, "Max has no D8"),
        (party(max={"equipment": [LENS]}), "group-check", LOOK | {"reroll2": ["max"]}, "a first"),
        (party(max={"conditions": ["out"]}), "initiative", {"hero": ["max"]}, "Max is out"),
        (party(joanna=None, luke=None, max=None), "initiative", {}, "no PC"),
        (party(merc=None), "initiative", {}, "needs a difficulty"),
        (party(), "initiative", {"first": "pc", "hero": ["max"]}, "no roll"),
    ],
)
def test_refusals(table, name, params, cause):
    with pytest.raises(Refusal, match=cause):
        do(table, name, **params)
