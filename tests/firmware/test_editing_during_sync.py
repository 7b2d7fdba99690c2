"""What is open on the handheld is not lost to a sync, nor a synced value to it."""

import pytest

from shared_rules.errors import Refusal
from tests.support.pixel_checks import large_type


def crossed(player, laptop):
    laptop.start("bastionland")
    player.menu("Party", "Ada", "Edit")
    player.set("HP", 3)
    player.set("Pounds", 2)
    laptop.edit("Ada", hp=1)
    laptop.sync()
    player.press("back")


@pytest.mark.parametrize(("answer", "hp"), [("Keep the laptop's: 1", 1), ("Use mine: 3", 3)])
def test_a_value_that_both_have_changed_is_asked_about(player, laptop, answer, hp):
    crossed(player, laptop)
    assert player.sheet("Ada")["hp"] == 1
    player.pick(answer)
    laptop.synced_log()
    assert (player.sheet("Ada")["hp"], player.sheet("Ada")["pounds"]) == (hp, 2)


def test_an_unedited_value_follows_the_laptop(player, laptop):
    laptop.start("bastionland")
    player.menu("Party", "Ada", "Edit")
    player.seek("down", "^HP")
    laptop.edit("Ada", hp=1)
    laptop.sync()
    player.press("right", "back")
    assert player.sheet("Ada")["hp"] == 2


def test_a_weapon_that_both_have_changed_is_not_doubled(player, laptop):
    laptop.start("bastionland")
    player.menu("Party", "Ada", "Edit", "Weapons", "Sabre")
    player.set("Damage", "d10")
    laptop.edit("Ada", weapons=[{"name": "Sabre", "damage": "d4"}])
    laptop.sync()
    player.menu()
    assert player.sheet("Ada")["weapons"] == [{"name": "Sabre", "damage": "d4"}]


def test_a_value_stops_at_its_maximum(player, laptop):
    laptop.start("bastionland")
    laptop.edit("Ada", hp=2)
    laptop.sync()
    player.menu("Party", "Ada", "Edit")
    player.seek("down", "^HP")
    player.press(*["right"] * 5, "back")
    assert player.sheet("Ada")["hp"] == 4


@pytest.mark.parametrize(("answer", "wounds"), [("Leave that out", None), ("Change it", 3)])
def test_a_value_that_the_rules_refuse_loses_no_other(player, laptop, answer, wounds):
    laptop.start("critical")
    player.menu("Party", "Mercenary", "Edit")
    player.set("Attack", 3)
    player.set("Wounds", 5)
    player.press("back")
    player.pick(answer)
    if wounds:
        player.set("Wounds", wounds)
        player.press("back")
    sheet = player.sheet("Mercenary")
    assert (sheet["attack"], sheet.get("wounds")) == (3, wounds)
    assert sheet.get("conditions") == (wounds and ["out"])


def test_the_last_foe_edited_to_no_hp_ends_the_fight(player, laptop):
    people = [{"name": "Ada", "hp": 9}, {"name": "Rat", "side": "npc", "hp": 2}]
    laptop.start("free", {"game": "free", "characters": people})
    player.do("Table", "Initiative", Seat_order="Yes")
    player.menu("Party", "Rat", "Edit")
    player.set("HP", 0)
    player.press("back")
    assert "The fight is won" in player.screen()
    assert "round" not in player.table()[""]


def test_a_switch_waits_for_an_edit(player, laptop):
    laptop.start("bastionland")
    first = laptop.campaign
    player.menu("Party", "Ada", "Edit")
    player.set("HP", 2)
    laptop.prepare("exp")
    with pytest.raises(Refusal, match="an edit is not saved yet"):
        laptop.sync(move=True)
    player.press("back")
    laptop.sync(move=True)
    assert large_type(player) == ["EDITED"]
    assert [each["hp"] for each in first.table().values() if each["name"] == "Ada"] == [2]


@pytest.mark.parametrize("game", ["bastionland", "exp"])
def test_a_switch_waits_for_a_first_die_and_leaves_the_result_to_be_read(player, laptop, game):
    laptop.start("bastionland")
    player.begin("Ada", "Save")
    laptop.prepare(game)
    with pytest.raises(Refusal, match="a roll is being played"):
        laptop.sync(move=True)
    player.enter(4)
    told = player.text()[1:-1]
    laptop.sync(move=True)
    player.wait(60_000)
    assert (player.stored().campaign, player.text()[1:-1]) == (laptop.campaign.id, told)
    player.press("ok")
    assert player.text()[0].startswith("Party")
    assert ("Tansy" if game == "exp" else "Ada") in player.screen()
