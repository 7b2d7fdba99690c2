"""Typed values mean what a GM means by them, and bring their consequences."""

import json

import pytest


@pytest.fixture
def start(run, tmp_path):
    def start(game, *characters, **shared):
        path = tmp_path / "party.json"
        path.write_text(json.dumps({"game": game, "shared": shared, "characters": characters}))
        run(f"import {path}")

    return start


def sheet(run, name):
    party = json.loads(run("export"))
    return next((each for each in party["characters"] if each["name"] == name), party["shared"])


ADA = {"name": "Ada", "hp": 4, "max_hp": 6, "str": 10}


@pytest.mark.parametrize(
    ("typed", "hp"),
    [("+2", 6), ("-3", 1), ("\u22121", 3), ("\u20131", 3), (" + 1", 5), ("2", 2), ("=5", 5)],
)
def test_a_signed_number_is_a_step(run, start, typed, hp):
    start("bastionland", ADA)
    run(f"edit who=Ada 'hp={typed}'")
    assert sheet(run, "Ada")["hp"] == hp


def test_a_step_works_on_shared_unset_and_assumed_numbers(run, start):
    start("bastionland", ADA, debt=10000)
    run("do add-foe name=Rat hp=4")
    assert "Debt 10000→10500" in run("edit debt=+500")
    assert "Pounds 0→5" in run("edit who=Ada pounds=+5")
    assert "STR 10→7" in run("edit who=Rat str=-3")
    assert "DEX 10→14, Max DEX 10→14" in run("edit who=Rat dex=14")


def test_a_sign_is_the_value_of_a_bonus_and_two_equals_set_a_negative(run, start):
    start("exp", {"name": "Kit", "hps": 20, "attack_bonus": 100})
    run("edit who=Kit attack_bonus=-150 hps=-2")
    assert (sheet(run, "Kit")["attack_bonus"], sheet(run, "Kit")["hps"]) == (-150, 18)
    run("edit who=Kit hps==-2")
    assert sheet(run, "Kit")["hps"] == -2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "person", "typed", "cause"),
    [
        ("bastionland", ADA, "hp=45", "HP 45 is over Max HP 6"),
        ("bastionland", ADA, "hp=+3", "HP 7 is over Max HP 6"),
        ("bastionland", ADA, "hp=6 max_hp=5", "HP 6 is over Max HP 5"),
        ("bastionland", ADA, "cha=11", "CHA 11 is over Max CHA 10"),
        ("bastionland", ADA, "hp=-5", "is 4, and -5 would take it below 0"),
        ("bastionland", ADA, "hp=+2d6", "expected a whole number"),
        ("exp", {"name": "Ada", "hps": 20}, "hps=21", "HPS 21 is over HPM 20"),
        ("free", {"name": "Ada", "hp": 20}, "hp=21", "HP 21 is over Max HP 20"),
        ("free", {"name": "Ada"}, "hp=+2", "has no value for +2 to change"),
        ("critical", {"name": "Ada", "side": "npc", "health": 3}, "wounds=4", "Out at 3 Wounds"),
        ("free", {"name": "Ada"}, "name=\u200b", "only invisible characters"),
        ("free", {"name": "Ada"}, "name=\u3164\u2060", "only invisible characters"),
    ],
)
def test_a_slip_is_refused_by_name_and_changes_nothing(run, start, game, person, typed, cause):
    start(game, person)
    assert cause in run(f"edit who=Ada {typed}", 2)
    assert len(run("log --json")) == 1


def test_a_name_that_only_looks_different_is_taken(run, start):
    start("bastionland", ADA, {"name": "Bo", "hp": 1})
    assert "already a character" in run("edit who=Bo name=A\u200bda", 2)


def test_a_lowered_maximum_takes_the_value_with_it(run, start):
    start("bastionland", ADA)
    assert "HP 4→3, Max HP 6→3" in run("edit who=Ada max_hp=3")


def test_a_value_that_a_file_put_over_its_maximum_can_come_down(run, start):
    start("free", {"name": "Wren", "hp": 30, "max_hp": 24})
    assert "HP 30→28" in run("edit who=Wren hp=-2")


def test_a_step_counts_from_whatever_an_undo_leaves(run, start, laptop):
    start("free", {"name": "Wren", "hp": 24})
    hit = run("do damage who=Wren amount=10 --json")
    run("edit who=Wren hp=-1")
    laptop.campaign.undo(hit["id"])
    assert sheet(run, "Wren")["hp"] == 23


def test_typed_wounds_set_and_clear_out(run, start):
    start("critical", {"name": "Ada"}, {"name": "Thug", "side": "npc", "health": 3})
    assert "+Out" in run("edit who=Thug wounds=3")
    assert "-Out" in run("edit who=Thug wounds=-1")
    assert "+Out" in run("edit who=Thug health=2")
    assert "-Out" in run("edit who=Thug health=4")
    run("edit who=Ada wounds=2")
    assert "+Exhausted +Out" in run("edit who=Ada statuses=Dazed")
    assert "out already" in run("edit who=Ada wounds=1", 2)


@pytest.mark.parametrize(
    ("kind", "score", "mark"),
    [
        ("person", "str", "dead"),
        ("person", "dex", "paralysed"),
        ("person", "cha", "catatonic"),
        ("detachment", "str", "wiped_out"),
        ("vehicle", "hp", "wrecked"),
    ],
)
def test_a_score_typed_to_zero_brings_its_condition(run, start, kind, score, mark):
    start("bastionland", ADA | {"kind": kind})
    run(f"edit who=Ada {score}=0")
    assert sheet(run, "Ada")["conditions"] == [mark]
    run(f"edit who=Ada {score}=1")
    assert sheet(run, "Ada")["conditions"] == []


@pytest.mark.parametrize(
    ("game", "foe", "typed"),
    [
        ("free", {"hp": 4}, "hp=0"),
        ("exp", {"hps": 4, "dex": 5}, "hps=-4"),
        ("critical", {"health": 2}, "wounds=2"),
        ("bastionland", {"hp": 4}, "str=0"),
        ("bastionland", {"hp": 4}, "conditions=routed"),
    ],
)
def test_the_last_foe_typed_down_ends_the_fight(run, start, game, foe, typed):
    start(game, {"name": "Ada"} | foe, {"name": "Rat", "side": "npc"} | foe, round=2)
    assert "The fight is won" in run(f"edit who=Rat {typed}")
    assert "round" not in sheet(run, "")
    run("undo")
    assert sheet(run, "")["round"] == 2


def test_an_assumed_score_is_never_told_as_zero(run, start):
    start("bastionland", ADA)
    run("do add-foe name=Rat hp=4")
    assert "STR" not in run("do damage who=Rat amount=1") + run("undo")
    assert "STR 10→8" in run("do damage who=Rat amount=6 --dice 1")
    assert "STR 8→10" in run("undo")
    assert "DEX 10→7" in run("do lose who=Rat ability=dex amount=3")


@pytest.mark.parametrize(
    ("game", "person", "unit"),
    [("free", {"hp": 22, "max_hp": 24}, "HP"), ("exp", {"hps": 22, "hpm": 24}, "HPS")],
)
def test_healing_says_what_was_healed(run, start, game, person, unit):
    start(game, {"name": "Wren"} | person)
    assert run("do heal who=Wren amount=10 --json")["verdict"] == f"2 {unit}"
    assert run("do heal who=Wren amount=10 --json")["verdict"] == "No change"


def test_no_scar_roll_is_due_without_its_dice(run, start):
    start("bastionland", ADA)
    hit = run("do damage who=Ada amount=4 attack=yes --json")
    assert hit["outcome"] == "scar"
    assert "due" not in hit
