"""Electric Bastionland's save and attack."""

import pytest
from playing import play

from shared_rules.games.bastionland.attack import ATTACK
from shared_rules.games.bastionland.save import SAVE
from shared_rules.refusal import Refusal


def weapon(damage, **marks):
    return {"name": "Weapon", "damage": damage} | marks


def table(attacker=None, **target):
    return {
        "a": {"name": "Rat", "side": "npc", "weapons": [weapon("d12")]} | (attacker or {}),
        "b": {"name": "Cat", "side": "npc", "weapons": [weapon("d8")]},
        "t": {"name": "Ida", "hp": 3, "str": 8} | target,
        "u": {"name": "Uma", "hp": 9, "str": 9},
    }


def attack(at, *faces, who="a", target="t", **params):
    return play(ATTACK, at, *faces, who=list(who), target=list(target), **params)


@pytest.mark.parametrize(
    ("score", "face", "outcome", "why"),
    [
        (11, 11, "success", "11 ≤ DEX 11"),
        (11, 12, "failure", "12 > DEX 11"),
        (0, 1, "success", "A 1 always passes"),
        (20, 20, "failure", "A 20 always fails"),
        (20, 19, "success", "19 ≤ DEX 20"),
    ],
)
def test_a_save_is_equal_or_under(score, face, outcome, why):
    played = play(SAVE, table(dex=score), face, who="t", ability="dex")
    assert (played.outcome, played.story.why, played.entry.changes) == (outcome, [why], [])


def test_a_missing_ability_is_ten():
    at = table()
    del at["t"]["str"]
    assert play(SAVE, at, 10, who="t", ability="str").outcome == "success"
    assert attack(at, 5, 8).after["t"] == {"name": "Ida", "hp": 0, "str": 8}


@pytest.mark.parametrize(
    ("target", "faces", "outcome", "damage", "changed"),
    [
        ({}, [2], "damaged", 2, {"hp": 1}),
        ({}, [3], "scar", 3, {"hp": 0, "scars": [3]}),
        ({"scars": [3]}, [3], "scar", 3, {"hp": 0, "scars": [3, 3]}),
        ({"side": "npc"}, [3], "damaged", 3, {"hp": 0}),
        ({"side": "ally"}, [3], "damaged", 3, {"hp": 0}),
        ({"armor": 2}, [5], "scar", 3, {"hp": 0, "scars": [3]}),
        ({"armor": 5}, [4], "damaged", 1, {"hp": 2}),
        ({"armor": 3, "hp": 0}, [2], "no_damage", 0, {}),
        ({}, [5, 6], "wounded", 5, {"hp": 0, "str": 6}),
        ({}, [5, 7], "critical_damage", 5, {"hp": 0, "str": 6, "conditions": ["critical_damage"]}),
        ({"hp": 0}, [1, 1], "wounded", 1, {"str": 7}),
        ({"conditions": ["critical_damage"]}, [4, 2], "wounded", 4, {"hp": 0, "str": 7}),
        ({}, [11], "dead", 11, {"hp": 0, "str": 0, "conditions": ["dead"]}),
        ({}, [12], "dead", 12, {"hp": 0, "str": 0, "conditions": ["dead"]}),
        ({"kind": "vehicle"}, [2], "damaged", 2, {"hp": 1}),
        ({"kind": "vehicle"}, [3], "wrecked", 3, {"hp": 0, "conditions": ["wrecked"]}),
        ({"kind": "structure"}, [9], "wrecked", 9, {"hp": 0, "conditions": ["wrecked"]}),
    ],
)
def test_damage_goes_through_armor_then_hp_then_str(target, faces, outcome, damage, changed):
    at = table(**target)
    played = attack(at, *faces)
    assert (played.outcome, played.entry.result["damage"]) == (outcome, damage)
    assert played.after == at | {"t": at["t"] | changed}


TWO = [weapon("d6", wielded=True), weapon("d20"), weapon("d10", wielded=True)]
CROWD = {"kind": "detachment"}


@pytest.mark.parametrize(
    ("attacker", "target", "params", "dice"),
    [
        ({"weapons": []}, {}, {}, [4]),
        ({"weapons": [weapon("d6"), weapon("d10")]}, {}, {}, [6]),
        ({"weapons": TWO}, {}, {}, [6, 10]),
        ({"weapons": TWO}, {}, {"impaired": ["a"], "bonus": ["d8"], "helpless": True}, [4]),
        ({}, {}, {"who": "ab", "bonus": ["d6", "d4"]}, [12, 6, 4, 8]),
        ({}, {}, {"who": "ba", "helpless": True}, [8, 12, 12, 12]),
        ({}, {}, {"who": "ab", "impaired": ["a"], "helpless": True}, [4, 8, 12]),
        ({}, CROWD, {"bonus": ["d8"]}, [4]),
        ({"weapons": [weapon("d6", blast=True)]}, CROWD, {}, [6]),
        (CROWD | {"weapons": [weapon("d6")]}, CROWD, {}, [6]),
        (CROWD | {"weapons": [weapon("d6")]}, {}, {}, [6, 12]),
    ],
)
def test_which_dice_go_into_the_pool(attacker, target, params, dice):
    assert attack(table(attacker, **target), *[1] * len(dice), **params).asked == dice


def test_only_the_highest_die_counts_and_armor_comes_off_once():
    played = attack(table(hp=9, armor=1), 2, 6, 6, who="ab", bonus=["d6"])
    assert played.after["t"]["hp"] == 4
    assert [marks for _, _, marks in played.entry.dice] == [5, 1, 5]


def test_blast_throws_again_for_each_target_and_others_reach_only_the_first():
    played = attack(
        table({"weapons": [weapon("d6", blast=True)]}), 1, 4, 2, 5, who="ab", target="tu"
    )
    assert played.asked == [6, 8, 20, 6]
    assert (played.outcome, played.entry.result["damage"]) == ("wounded", 4)
    assert played.story.why == [
        "Ida: Wounded",
        "Highest of 1, 4",
        "4 damage on the d8",
        "Save passed: 2 ≤ STR 7",
        "Uma: 5 damage",
        "5 damage on the d6",
    ]


@pytest.mark.parametrize(("faces", "outcome"), [([4, 20], "routed"), ([11], "wiped_out")])
def test_a_detachment_is_routed_or_wiped_out(faces, outcome):
    played = attack(table(CROWD, **CROWD), *faces)
    assert (played.outcome, played.after["t"]["conditions"]) == (outcome, [outcome])


def test_a_wreck_hurts_whoever_is_inside_and_leaves_no_scar():
    at = table(kind="vehicle", occupants=["u", "t"])
    at["u"] = at["u"] | {"hp": 6}
    played = attack(at, 7, 6)
    assert played.asked == [12, 6]
    assert played.after["u"] == {"name": "Uma", "hp": 0, "str": 9}


@pytest.mark.parametrize(
    ("target", "faces", "verdict", "why"),
    [
        ({}, [2], "2 damage", ["2 damage on the d12"]),
        ({"armor": 1}, [4], "Scar 3", ["4 -1 armor = 3 damage"]),
        ({"armor": 3}, [1], "No damage", ["1 -3 armor = 0 damage"]),
        ({}, [4, 15], "Critical damage", ["4 damage on the d12", "Save failed: 15 > STR 7"]),
        ({"str": 18}, [10, 10], "Wounded", ["10 damage on the d12", "Save passed: 10 ≤ STR 11"]),
        (
            {"str": 30},
            [4, 20],
            "Critical damage",
            ["4 damage on the d12", "Save failed: natural 20"],
        ),
    ],
)
def test_the_reason_comes_in_short_lines(target, faces, verdict, why):
    story = attack(table(**target), *faces).story
    assert vars(story) == {"title": "Rat → Ida", "verdict": verdict, "why": why}


@pytest.mark.parametrize(
    ("at", "params", "cause"),
    [
        (table({"conditions": ["critical_damage"]}), {}, "Rat cannot attack: Critical damage"),
        (table(conditions=["dead"]), {}, "Ida cannot be attacked: Dead"),
        (table(), {"target": "a"}, "both attacker and target"),
        (table(), {"target": "tu"}, "only Blast"),
        (table(), {"impaired": ["b"]}, "Cat is named as Impaired"),
        (table(), {"target": ""}, "an attacker and a target"),
        (table(), {"who": ""}, "an attacker and a target"),
    ],
)
def test_an_attack_that_cannot_be_made_is_refused_before_any_die(at, params, cause):
    with pytest.raises(Refusal, match=cause):
        attack(at, **params)


def test_the_dead_make_no_saves():
    with pytest.raises(Refusal, match="Ida cannot save: Dead"):
        play(SAVE, table(conditions=["dead"]), who="t", ability="str")
