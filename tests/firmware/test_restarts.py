"""After a restart the handheld is back at the same round, turn and unfinished roll."""

import pytest

from tests.support.pixel_checks import large_type
from tests.support.simulated_pair import faces


def test_a_fight_comes_back_at_the_same_round_and_turn(player, laptop):
    laptop.start("free")
    player.begin("Table", "Initiative")
    player.enter(1, 20, 10)
    player.press("ok", *["left", "ok", "ok"] * 4)
    before = player.text()
    player.restart()
    assert player.text() == before
    assert (before[0].split("  ")[0], player.selected()) == ("Round 2", "▶·Goblin  7 HP")


@pytest.mark.parametrize("entered", [0, 1, 2])
def test_a_roll_with_real_dice_carries_on(player, laptop, entered):
    laptop.start("bastionland")
    dice = [2, 6, 15]
    player.hit("Zoé", "Mock Heron", *dice[:entered])
    before = player.text()
    player.restart()
    player.restart()
    assert player.text() == before
    player.enter(*dice[entered:])
    (entry,) = laptop.synced_log()
    assert [(die["face"], die["counted"]) for die in entry["dice"]] == [
        (2, False),
        (6, True),
        (15, True),
    ]


def test_a_face_from_before_the_restart_can_be_changed(player, laptop):
    laptop.start("bastionland")
    player.hit("Zoé", "Bailiff", 6)
    player.restart()
    player.press("back")
    player.pick("Change 6")
    player.enter(1, 3)
    assert faces(laptop.synced_log()[0]) == [(6, 1, "entered"), (6, 3, "entered")]


@pytest.mark.parametrize(("keys", "flags"), [(["ok"], []), (["back", "back"], ["abandoned"])])
def test_a_power_cut_does_not_take_a_generated_die_back(player, laptop, keys, flags):
    laptop.start("bastionland")
    laptop.edit("Bram", hp=0, armor=0)
    laptop.sync()
    player.begin("Bailiff", "Attack", Dice="Auto", Target="Bram")
    shown = int(player.text()[1].split()[0])
    player.restart()
    player.press(*keys)
    player.restart()
    assert player.text()[0].startswith("Quick roll")
    _, entry = laptop.synced_log()
    assert (entry["dice"][0]["face"], entry["flags"]) == (shown, flags)


def test_a_choice_and_a_series_carry_on(player, laptop):
    laptop.start("critical")
    player.begin("Everyone", "Check", Skill="Know-how")
    player.enter(1)
    player.press("ok")
    player.enter("X")
    player.restart()
    player.pick("Reroll D12")
    player.restart()
    player.enter(1)
    player.press("ok")
    assert player.text()[0].startswith("Imre: Check")


def test_a_roll_that_was_left_before_any_die_does_not_come_back(player, laptop):
    laptop.start("bastionland")
    player.begin("Ada", "Save")
    player.press("back")
    player.restart()
    assert player.text()[0] == "Quick roll"


def test_notation_carries_on_with_no_campaign(player):
    player.menu("Type dice")
    player.type("2d6!")
    player.set("Dice", "Real")
    player.press("ok")
    player.enter(6, 2)
    player.restart()
    player.enter(3)
    assert large_type(player) == ["11"]


def test_a_roll_that_can_no_longer_be_played_is_logged_as_abandoned(player, laptop):
    laptop.start("bastionland")
    player.hit("Zoé", "Bailiff", 6)
    laptop.edit("Bailiff", conditions=["dead"])
    laptop.sync()
    player.restart()
    assert "Dead" in player.screen()
    assert laptop.synced_log()[-1]["flags"] == ["abandoned"]


def test_each_die_keeps_its_purpose(player, laptop):
    laptop.start("bastionland")
    laptop.edit("Ada", weapons=[{"name": "Bomb", "damage": "d8", "blast": True}])
    laptop.edit("Bram", hp=0)
    laptop.sync()
    player.begin("Ada", "Attack", Target="Bailiff", **{"  and": "Bram"})
    player.enter(8, 19, 5)
    player.restart()
    player.press("back")
    player.pick("Change 8")
    player.enter(2)
    assert player.text()[0].startswith("Bram: STR")


def test_recent_targets_are_still_offered(player, laptop):
    laptop.start("exp")
    for needs in (35, 70):
        player.begin("Tansy", "Task", Needs=needs)
        player.enter(5, 5)
    player.menu("Campaigns", "New: EXP")
    player.restart()
    player.menu("Campaigns", "exp", "Tansy", "Task")
    player.press("right")
    assert player.selected() == "Needs: pick  ◀ 35 ▶"
