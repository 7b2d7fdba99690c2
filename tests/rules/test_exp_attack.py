"""EXP's attack roll, and its damage."""

from collections import Counter
from fractions import Fraction

import pytest
from play_support import entering, odds, play

from shared_rules.dice.die import DROPPED, ENTERED
from shared_rules.engine.correction import reopen
from shared_rules.engine.odds import OutcomeSearch
from shared_rules.engine.play import Play
from shared_rules.errors import Refusal
from shared_rules.games.exp.attack import ATTACK
from shared_rules.games.exp.game import GAME
from shared_rules.state.changes import apply
from shared_rules.state.entry import Author

BOW, KNIFE = {"name": "Bow", "damage": "1d8+2"}, {"name": "Knife", "damage": "d4"}
ROBIN = {"name": "Robin", "hps": 40, "defence": 554, "attack_bonus": 20, "weapons": [BOW, KNIFE]}
INVADER = {"name": "Invader", "side": "npc", "hps": 90, "defence": 1100}
INVADER["weapons"] = [{"name": "Laser", "damage": "2d6"}]
AT_INVADER = {"who": "robin", "target": "alien"}
FACES = range(1, 1001)


def party(robin=None, invader=None):
    sheets = {"robin": ROBIN | (robin or {}), "alien": INVADER | (invader or {})}
    return {
        subject: {field: value for field, value in sheet.items() if value is not None}
        for subject, sheet in sheets.items()
    }


def swept(table, natural, **params):
    """Every later die shows 3."""
    roll = Play(ATTACK, params)
    entry = roll.advance(table, lambda die: [die.kind, 3 if roll.dice else natural, ENTERED])
    return entry.result, [die[0] for die in entry.dice]


@pytest.mark.parametrize("plot", [False, True])
@pytest.mark.parametrize(
    ("defence", "bonus", "max_roll"),
    [
        (0, 0, None),
        (30, 0, None),
        (554, 20, None),
        (554, -600, None),
        (1000, 20, None),
        (1015, 20, None),
        (1100, 20, None),
        (700, 100, 700),
        (701, 100, 700),
    ],
)
def test_every_face_and_the_odds_that_they_add_up_to(defence, bonus, max_roll, plot):
    table = party({"attack_bonus": bonus, "max_roll": max_roll}, {"defence": defence})
    counts = Counter()
    for natural in FACES:
        result, kinds = swept(table, natural, plot=plot, **AT_INVADER)
        total = min(natural + bonus, max_roll or 9999)
        outcome, damage, dice = ("hit", 5, [8]) if total >= defence else ("miss", 0, [])
        flags = ["malfunction"] if natural == 42 else ["critical"] if natural >= 990 else []
        if flags and plot:
            flags = ["plot"]
        elif natural == 1000:
            outcome, damage, dice = "hit", 3 * 4 + 2, [8]
        elif natural >= 990:
            outcome, damage, dice = "hit", 3 * 3 + 2, [4, 8]
        assert (result["outcome"], result["total"], result["damage"]) == (outcome, total, damage)
        assert (result.get("flags", []), kinds) == (flags, [1000, *dice])
        counts[outcome] += 1
    expected = {outcome: Fraction(count, 1000) for outcome, count in counts.items()}
    assert odds(ATTACK, table, plot=plot, **AT_INVADER) == expected


def test_odds_take_three_runs_whatever_the_weapon():
    table = party({"weapons": [{"name": "Swarm", "damage": "30d20!"}]}, {"defence": 521})
    chances = OutcomeSearch(ATTACK, table, AT_INVADER, 1000 + 40 + 2 * 80).finish()
    assert chances == {("hit", 1000): 500, ("miss", 1000): 500}


@pytest.mark.parametrize(
    ("faces", "verdict", "hps", "why"),
    [
        ([604], "Miss", 90, ["604 +20 bonus = 624 vs 1100"]),
        ([980], "Miss", 90, ["980 +20 bonus = 1000 vs 1100"]),
        ([42], "Miss", 90, ["42 +20 bonus = 62 vs 1100", "042: weapon malfunction?"]),
        (
            [990, 3, 5],
            "Critical for 17",
            73,
            ["990 +20 bonus = 1010 vs 1100", "Damage dice times 3", "Damage 5 *3 +2 = 17"],
        ),
        (
            [1000, 5],
            "Critical for 22",
            68,
            ["1000 +20 bonus = 1020 vs 1100", "Damage dice times 4", "Damage 5 *4 +2 = 22"],
        ),
    ],
)
def test_only_a_critical_gets_through_powered_armour(faces, verdict, hps, why):
    played = play(ATTACK, party(), *faces, **AT_INVADER)
    assert vars(played.story) == {"title": "Robin → Invader", "verdict": verdict, "why": why}
    assert played.after == party(None, {"hps": hps})


@pytest.mark.parametrize("natural", [990, 998, 999, 1000])
@pytest.mark.parametrize("attacker", ["pc", "ally", "npc", None])
@pytest.mark.parametrize("victim", ["pc", "ally", "npc"])
def test_the_referee_multiplies_nothing_against_a_player(natural, attacker, victim):
    table = party({"side": attacker}, {"side": victim})
    params = AT_INVADER if attacker else {"target": "alien", "damage": "1d8+2"}
    spared = victim == "pc" and attacker != "pc"
    times = 1 if spared else 4 if natural == 1000 else 2
    played = play(ATTACK, table, natural, *([2] if times == 2 else []), 5, **params)
    assert (played.outcome, played.entry.result["damage"]) == ("hit", 5 * times + 2)
    assert played.flags == (["critical", "referee"] if spared else ["critical"])
    assert ("Referee: no multiplier" in played.story.why) == spared


@pytest.mark.parametrize(
    ("faces", "more", "outcome", "damage"),
    [
        ([569], {}, "miss", 0),
        ([570, 3, 4], {}, "hit", 8),
        ([995, 2, 3, 4], {}, "hit", 15),
        ([995, 3, 4], {"referee": True}, "hit", 8),
    ],
)
def test_an_attack_needs_no_sheets(faces, more, outcome, damage):
    played = play(ATTACK, {}, *faces, bonus=30, needs=600, damage="2d6+1", **more)
    assert (played.outcome, played.entry.result["damage"]) == (outcome, damage)
    assert (played.story.title, played.entry.changes) == ("Attack → Defence 600", [])


def test_max_roll_caps_a_situational_bonus_too():
    table = party({"max_roll": 700}, {"defence": 701})
    played = play(ATTACK, table, 650, bonus=50, **AT_INVADER)
    assert (played.outcome, played.story.why) == (
        "miss",
        ["650 +70 bonus = 720, Max Roll 700 vs 701"],
    )
    assert play(ATTACK, party({"max_roll": 0}), 500, **AT_INVADER).entry.result["total"] == 520


@pytest.mark.parametrize(
    ("robin", "more", "die"),
    [
        ({}, {}, 8),
        ({"weapons": [BOW, KNIFE | {"wielded": True}]}, {}, 4),
        ({}, {"weapon": "Knife"}, 4),
        ({}, {"weapon": "Knife", "damage": "d12"}, 12),
        ({"weapons": None}, {"damage": "d12"}, 12),
    ],
)
def test_what_is_named_overrides_the_sheets(robin, more, die):
    assert play(ATTACK, party(robin), 80, 1, needs=100, **AT_INVADER, **more).asked == [1000, die]


def test_damage_never_heals():
    played = play(ATTACK, party(), 500, 1, needs=1, damage="d4-3", **AT_INVADER)
    assert (played.outcome, played.entry.result["damage"], played.after) == ("hit", 0, party())


def test_dropped_damage_dice_are_marked_after_the_multiplier():
    played = play(ATTACK, party(), 991, 2, 1, 6, damage="2d6kh1", **AT_INVADER)
    assert [bool(die[2] & DROPPED) for die in played.entry.dice] == [False, False, True, False]
    assert played.entry.result["damage"] == 12


def test_with_no_weapon_the_hit_and_its_multiplier_are_still_settled():
    played = play(ATTACK, party({"weapons": None}), 993, 2, **AT_INVADER)
    assert (played.outcome, played.entry.result["damage"], played.entry.changes) == ("hit", 0, [])
    assert played.story.why[1:] == ["Damage dice times 2", "No weapon: no damage dice"]


@pytest.mark.parametrize(
    ("hps", "left", "flags", "remarks"),
    [
        (8, 1, [], []),
        (7, 0, ["down"], ["Invader is down"]),
        (2, -5, ["down"], ["Invader is down"]),
        (0, -7, [], []),
        (-99_995, -99_999, [], []),
        (None, None, ["no_hps"], ["Invader has no HPS to lose"]),
    ],
)
def test_being_down_is_shown_and_refuses_nothing(hps, left, flags, remarks):
    played = play(ATTACK, party({"hps": -1}, {"hps": hps, "defence": None}), 1, 5, **AT_INVADER)
    assert (played.entry.result["damage"], played.after["alien"].get("hps")) == (7, left)
    assert (played.flags, played.story.why[2:]) == (flags, remarks)
    assert GAME.brief(played.after["alien"]).endswith("down") == (left is not None and left <= 0)


@pytest.mark.parametrize(
    ("params", "cause"),
    [
        ({"who": "robin"}, "needs a target, or the Defence"),
        ({"who": "robin", "target": "robin"}, "Robin cannot be their own target"),
        (AT_INVADER | {"weapon": "Laser"}, "Robin has no Laser"),
        (AT_INVADER | {"damage": "2d"}, "number of sides"),
    ],
)
def test_refusals_come_before_any_die(params, cause):
    with pytest.raises(Refusal, match=cause):
        play(ATTACK, party(), **params)


def test_only_the_multiplier_waits_for_a_press():
    def next_throw(*faces):
        dice = [[sides, face, ENTERED] for sides, face in zip((1000, 4), faces, strict=False)]
        return Play(ATTACK, AT_INVADER, dice).advance(party())

    assert [bool(next_throw(*faces).note) for faces in ([], [990], [990, 2])] == [0, 1, 0]


def test_a_corrected_face_keeps_the_multiplier_apart_from_a_d4_of_damage():
    table = party(None, {"defence": 500})
    entry = play(ATTACK, table, 990, 3, 1, weapon="Knife", **AT_INVADER).entry
    roll = reopen(ATTACK, entry, table)
    roll.dice[0][1] = 909
    assert roll.advance(table).result["damage"] == 1


def test_hits_from_two_devices_both_count():
    table = party()
    first, second = (play(ATTACK, table, 1000, face, **AT_INVADER).entry for face in (1, 2))
    apply(table, first.changes + second.changes)
    assert table["alien"]["hps"] == 90 - 6 - 10


def test_an_attack_is_told_as_it_was_after_the_sheets_have_changed():
    played = play(ATTACK, party(), 990, 3, 5, **AT_INVADER)
    names = {"robin": {"name": "Robin"}, "alien": {"name": "Invader"}}
    assert vars(ATTACK.describe(played.entry, names)) == vars(played.story)


def test_an_ordinary_attack_in_a_fight_packs_into_128_bytes():
    table = party(None, {"defence": 600}) | {"": {"round": 2}}
    entry = Play(ATTACK, AT_INVADER).advance(table, entering([700, 5]))
    Author("devic", "runrun").sign(entry, "campgn", 500)
    assert len(entry.changes) == 2
    assert len(entry.pack()) < 128
