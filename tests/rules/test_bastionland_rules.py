"""Electric Bastionland's saves, attacks and damage, outside any fight."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from play_support import odds, play

from shared_rules.dice.die import Throw
from shared_rules.engine.odds import OutcomeSearch
from shared_rules.engine.play import Play
from shared_rules.errors import Refusal
from shared_rules.games.bastionland.attack import ATTACK
from shared_rules.games.bastionland.game import GAME
from shared_rules.games.bastionland.save import SAVE
from shared_rules.state.entry import Entry


def weapon(damage, **marks):
    return {"name": "Weapon", "damage": damage} | marks


def table(attacker=None, **target):
    return {
        "a": {"name": "Rat", "side": "npc", "weapons": [weapon("d12")]} | (attacker or {}),
        "b": {"name": "Cat", "side": "npc", "weapons": [weapon("d8")]},
        "t": {"name": "Ida", "hp": 3, "str": 8} | target,
        "u": {"name": "Uma", "hp": 9, "str": 9},
    }


def do(name, at, *faces, **params):
    return play(GAME.action(name), at, *faces, **params)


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
CAR = {"kind": "vehicle"}
GUN, BOMB = weapon("d8", ranged=True), weapon("d10", blast=True)
BOTH = [weapon("d8", ranged=True, wielded=True), weapon("d12"), weapon("d6", wielded=True)]
PIN = weapon("d6", unsuitable=True, wielded=True)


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
        (CROWD | {"weapons": [weapon("d6")]}, {}, {"target": "tu"}, [6, 12, 6, 12]),
        (CROWD, {}, {"impaired": ["a"]}, [4]),
        ({"weapons": [GUN]}, {}, {}, [8]),
        ({"weapons": [GUN]}, {}, {"melee": True}, [4]),
        ({"weapons": [GUN]}, {}, {"melee": True, "bonus": ["d6"]}, [4, 6]),
        ({"weapons": [GUN, weapon("d6"), weapon("d10")]}, {}, {"melee": True}, [6]),
        ({"weapons": BOTH}, {}, {}, [8, 6]),
        ({"weapons": BOTH}, {}, {"melee": True}, [6]),
        ({}, CAR, {}, [12]),
        ({}, CAR, {"who": "ab", "unsuitable": ["a"], "bonus": ["d6"]}, [4, 8]),
        ({}, {"kind": "structure"}, {"unsuitable": ["a"]}, [4]),
        ({"weapons": [BOMB]}, CAR, {"target": "tu", "unsuitable": ["a"]}, [4, 10]),
        ({"weapons": [PIN]}, CAR, {}, [4]),
        ({"weapons": [PIN]}, {}, {}, [6]),
        ({"weapons": [PIN, weapon("d10", wielded=True)]}, CAR, {}, [10]),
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
        (table(), {"unsuitable": ["b"]}, "Cat is named as Unsuitable"),
        (table({"conditions": ["paralysed"]}), {}, "Rat cannot attack: Paralysed"),
        (table({"conditions": ["catatonic"]}), {}, "Rat cannot attack: Catatonic"),
        (table({"conditions": ["routed"]}), {}, "Rat cannot attack: Routed"),
        (table({"weapons": [GUN | BOMB]}), {"target": "tu", "melee": True}, "only Blast"),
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


def test_an_ordinary_attack_logs_what_it_always_has():
    entry = attack(table(armor=1), 6, 19).entry
    hits = [["t", 1, 1, 5, "critical_damage", 6]]
    assert entry.result == {"outcome": "critical_damage", "damage": 5, "hits": hits}
    assert entry.changes == [
        ["drain", "t", "hp", 5, "str", "dead"],
        ["put", "t", "conditions", "critical_damage"],
    ]


def test_a_ranged_weapon_that_is_set_aside_is_remarked_on():
    assert attack(table({"weapons": [GUN]}), 1, melee=True).story.why[-1].endswith("in melee")
    assert attack(table(), 1, melee=True).flags == []


@pytest.mark.parametrize(
    ("params", "face", "title", "why", "outcome"),
    [
        ({"score": 12}, 12, "Save", "12 ≤ 12", "success"),
        ({"score": 12, "ability": "dex"}, 13, "DEX save", "13 > DEX 12", "failure"),
        ({"score": 9, "ability": "str", "who": "t"}, 9, "Ida: STR save", "9 ≤ STR 9", "success"),
    ],
)
def test_a_save_needs_no_sheet(params, face, title, why, outcome):
    played = play(SAVE, table(), face, **params)
    assert (played.story.title, played.story.why, played.outcome) == (title, [why], outcome)


@pytest.mark.parametrize(("face", "verdict"), [(7, "Not negative"), (8, "Negative")])
def test_a_reaction_is_a_cha_save(face, verdict):
    assert do("reaction", table(cha=7), face, who="t").story.verdict == verdict


def test_the_luck_roll():
    outcomes = [do("luck", {}, face).outcome for face in range(1, 7)]
    assert outcomes == ["crisis"] + ["warning"] * 2 + ["as_expected"] * 3


@pytest.mark.parametrize(
    ("params", "face", "outcome", "why"),
    [
        ({}, 8, "failure", "Ida: 8 ≤ STR 8"),
        ({}, 9, "success", "Ida: 9 > STR 8"),
        ({"risk": True}, 10, "success", "Rat: 10 ≤ STR 10"),
        ({"risk": True, "ability": "dex"}, 11, "failure", "Rat: 11 > DEX 10"),
    ],
)
def test_in_a_manoeuvre_the_side_at_risk_saves(params, face, outcome, why):
    played = do("manoeuvre", table(), face, who="a", target="t", **params)
    assert (played.outcome, played.story.why) == (outcome, [why])


@pytest.mark.parametrize(
    ("attacker", "params", "sides"),
    [
        ({"weapons": [BOMB]}, {}, 10),
        ({"weapons": [BOMB | {"wielded": True}, weapon("d12", wielded=True)]}, {}, 10),
        (CROWD, {}, 12),
        (CROWD | {"weapons": []}, {}, 4),
        ({}, {"dice": "d6"}, 6),
    ],
)
def test_a_blast_counts_its_targets_on_its_own_die(attacker, params, sides):
    played = do("blast-count", table(attacker), 3, who="a", **params)
    assert (played.asked, played.story.verdict) == ([sides], "3 targets")


@pytest.mark.parametrize(
    ("target", "params", "faces", "outcome", "damage", "changed"),
    [
        ({}, {"amount": 0}, [], "no_damage", 0, {}),
        ({}, {"amount": 3}, [], "damaged", 3, {"hp": 0}),
        ({}, {"amount": 3, "attack": True}, [], "scar", 3, {"hp": 0, "scars": [3]}),
        ({"armor": 1}, {"amount": 3}, [], "damaged", 2, {"hp": 1}),
        ({"armor": 1}, {"amount": 3, "pierce": True}, [], "damaged", 3, {"hp": 0}),
        ({}, {"amount": 5}, [6], "wounded", 5, {"hp": 0, "str": 6}),
        ({}, {"amount": 11}, [], "dead", 11, {"hp": 0, "str": 0, "conditions": ["dead"]}),
        ({}, {"dice": ["d6", "d8"]}, [3, 2], "damaged", 3, {"hp": 0}),
        (CAR, {"amount": 3}, [], "wrecked", 3, {"hp": 0, "conditions": ["wrecked"]}),
    ],
)
def test_damage_from_elsewhere(target, params, faces, outcome, damage, changed):
    at = table(**target)
    played = do("damage", at, *faces, who=["t"], **params)
    assert (played.outcome, played.entry.result["damage"]) == (outcome, damage)
    assert played.after == at | {"t": at["t"] | changed}


def test_a_trap_rolls_for_each_and_an_amount_is_the_same_for_all():
    rolled = do("damage", table(), 1, 4, who=["t", "u"], dice=["d6"]).after
    assert (rolled["t"]["hp"], rolled["u"]["hp"]) == (2, 5)
    at = table(**CAR, armor=1, occupants=["b"])
    at["b"] |= {"hp": 5}
    assert do("damage", at, 2, who=["t", "u"], amount=4).story.why == [
        "Ida: Wrecked",
        "4 -1 armor = 3 damage",
        "Cat: 2 damage",
        "2 damage on the d6",
        "Uma: 4 damage",
        "4 damage",
    ]


@pytest.mark.parametrize(
    ("target", "heavier", "faces", "dice", "hp"),
    [
        (CAR, None, [2, 5], [6, 6], (15, 7)),
        (CAR, "a", [2, 8, 5], [6, 12, 6], (15, 1)),
        (CAR, "t", [2, 5, 11], [6, 6, 12], (9, 7)),
        ({"kind": "structure"}, None, [2, 5], [6, 6], (15, 7)),
        ({}, None, [2], [6], (20, 7)),
        ({}, "a", [2, 9], [6, 12], (20, 0)),
        (CROWD, None, [2], [6], (20, 7)),
    ],
)
def test_collisions(target, heavier, faces, dice, hp):
    params = {"heavier": heavier} if heavier else {}
    at = table(CAR | {"hp": 20}, hp=9, **target)
    played = do("collide", at, *faces, who="a", target="t", **params)
    assert (played.asked, (played.after["a"]["hp"], played.after["t"]["hp"])) == (dice, hp)
    assert "scars" not in played.after["t"]


def test_a_vehicle_that_a_collision_wrecks_still_deals_its_damage():
    at = table(CAR | {"hp": 2}, **CAR, occupants=["u"])
    after = do("collide", at, 3, 4, 2, who="a", target="t").after
    assert [after[each].get("conditions") for each in "at"] == [["wrecked"]] * 2
    assert after["u"]["hp"] == 5


@pytest.mark.parametrize(
    ("name", "at", "params", "cause"),
    [
        ("save", table(), {"who": "t"}, "needs ability="),
        ("save", table(), {"ability": "str"}, "needs who="),
        ("manoeuvre", table(), {"who": "a", "target": "a"}, "their own target"),
        ("manoeuvre", table(conditions=["dead"]), {"who": "a", "target": "t"}, "Dead"),
        ("retreat", table(conditions=["critical_damage"]), {"who": "t"}, "cannot retreat"),
        ("retreat", table(in_scene=False), {"who": "t"}, "not in the scene"),
        ("rejoin", table(), {"who": ["t"]}, "is in the scene"),
        ("blast-count", table(), {"who": "a"}, "no Blast weapon"),
        ("damage", table(), {"who": ["t"]}, "either an amount or dice"),
        ("damage", table(), {"who": ["t"], "amount": 1, "dice": ["d6"]}, "either"),
        ("damage", table(conditions=["dead"]), {"who": ["u", "t"], "dice": ["d6"]}, "Dead"),
        ("collide", table(), {"who": "a", "target": "t"}, "Rat is not a vehicle"),
        ("collide", table(CAR), {"who": "a", "target": "a"}, "itself"),
        ("collide", table(CAR | {"occupants": ["t"]}), {"who": "a", "target": "t"}, "occupants"),
        ("collide", table(CAR), {"who": "a", "target": "t", "heavier": "u"}, "Uma is not in"),
    ],
)
def test_refusals_come_before_any_die(name, at, params, cause):
    with pytest.raises(Refusal, match=cause):
        do(name, at, **params)


def every_fall(action, at, params):
    """The odds by brute force: every face of every die, played to the end."""
    chances, todo = Counter(), [([], Fraction(1))]
    while todo:
        dice, chance = todo.pop()
        step = Play(action, params, list(dice)).advance(at)
        if isinstance(step, Entry):
            chances[step.result["outcome"]] += chance
            continue
        assert isinstance(step, Throw)
        falls = list(product(*[[[x.kind, n + 1, 0] for n in range(x.sides)] for x in step.dice]))
        todo += [(dice + list(fall), chance / len(falls)) for fall in falls]
    return chances


@pytest.mark.parametrize(
    ("name", "at", "params"),
    [
        ("attack", table(armor=1), {"who": ["a"], "target": ["t"], "bonus": ["d4"]}),
        ("attack", table({"weapons": [BOMB]}, hp=8), {"who": ["a"], "target": ["t", "u"]}),
        ("attack", table(**CAR, occupants=["u"]), {"who": ["b"], "target": ["t"]}),
        ("attack", table(CROWD, **CROWD), {"who": ["a"], "target": ["t"]}),
        ("damage", table(), {"who": ["t"], "amount": 6}),
        ("collide", table(CAR | {"hp": 2}, **CAR), {"who": "a", "target": "t", "heavier": "a"}),
        ("save", table(dex=25), {"who": "t", "ability": "dex"}),
        ("manoeuvre", table(), {"who": "a", "target": "t"}),
        ("luck", {}, {}),
    ],
)
def test_folded_odds_equal_brute_force(name, at, params):
    assert odds(GAME.action(name), at, **params) == every_fall(GAME.action(name), at, params)


def test_ten_dice_at_twelve_targets_take_few_steps():
    crowd = {str(n): {"name": str(n), "hp": 4, "str": 9} for n in range(12)}
    params = {"who": ["a"], "target": list(crowd), "bonus": ["d12"] * 9}
    walk = OutcomeSearch(ATTACK, table({"weapons": [BOMB]}) | crowd, params, 5000).finish()
    assert sum(Fraction(ways, out_of) for (_, out_of), ways in walk.items()) == 1
