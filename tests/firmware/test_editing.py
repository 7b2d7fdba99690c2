"""Sheets and settings, edited on the handheld."""

import pytest

from tests.support.pixel_checks import large_type


def test_a_sheet_is_edited_as_one_entry(player, laptop):
    laptop.start("bastionland")
    player.menu("Party", "Ada", "Edit")
    player.set("HP", 2)
    player.pick("Weapons", "Add")
    player.type("Maul")
    player.seek("down", "^Damage")
    player.seek("right", "d10")
    player.seek("down", "^Blast")
    player.press("right", "back")
    player.pick("Sabre", "Remove it")
    player.press("back")
    player.pick("Conditions", "Deprived")
    player.press("back")
    laptop.edit("Ada", pounds=9)
    laptop.sync()
    player.press("back")
    assert large_type(player) == ["EDITED"]
    assert len(laptop.synced_log()) == 2
    wanted = {"hp": 2, "max_hp": 4, "pounds": 9, "conditions": ["deprived"]}
    wanted["weapons"] = [{"name": "Maul", "damage": "d10", "blast": True}]
    assert wanted.items() <= player.sheet("Ada").items()


def test_an_npcs_combat_table_is_edited(player, laptop):
    laptop.start("critical")
    player.menu("Party", "Mercenary", "Edit", "Combat table")
    player.set("Skull", 1)
    player.seek("down", "^Flame")
    player.press("right")
    player.seek("down", "^X")
    player.press("left", "back", "back")
    laptop.synced_log()
    assert player.sheet("Mercenary")["combat_table"] == {
        "X": "suppressive_fire",
        "skull": 1,
        "target": 2,
    }


def test_looking_at_the_editor_logs_nothing(player, laptop):
    laptop.start("critical")
    player.menu("Party", "Zoé", "Edit", "Equipment", "Glass-4", "Effect", "Bonus")
    player.menu()
    assert laptop.synced_log() == []


@pytest.mark.parametrize(("name", "cause"), [("", "cannot be empty"), ("bram", "already a char")])
def test_a_name_has_to_be_there_and_to_be_free(player, laptop, name, cause):
    laptop.start("bastionland")
    player.menu("Party", "Ada", "Edit", "Name")
    player.tap("Clear")
    player.type(name)
    assert cause in player.screen().replace("\n", " ")
    player.menu()
    assert laptop.synced_log() == []


def test_ordinary_dice_are_entered_by_number_and_say_what_they_stand_for(player, laptop):
    laptop.start("critical")
    player.menu("Party", "Table", "Settings")
    player.seek("down", "^Ordinary dice")
    player.press("right", "ok")
    player.begin("Rook", "Check")
    assert player.text()[1:4] == ["6 counts as 1", "1  2  3  4", "5  [6]  7  8"]
    player.enter(11)
    assert laptop.synced_log()[-1]["dice"][0]["face"] == 3


def test_a_dies_faces_are_edited_and_checked(player, laptop):
    laptop.start("critical")
    player.menu("Party", "Table", "Settings", "d8 faces")
    player.tap("Del")
    player.type("")
    assert "8" in player.screen()
    player.press("ok")
    player.type("9")
    player.press("back")
    player.begin("Rook", "Check", Hero_token="Yes")
    player.enter(1, 9)
    assert laptop.synced_log()[-1]["total"] == 12


def test_an_edited_list_keeps_what_a_sync_added_meanwhile(player, laptop):
    laptop.start("bastionland")
    player.menu("Party", "Ada", "Edit", "Weapons", "Add")
    player.type("Maul")
    laptop.do("carry", who="Ada", item="Pike", damage="d8")
    laptop.sync()
    player.menu()
    assert [each["name"] for each in player.sheet("Ada")["weapons"]] == ["Sabre", "Maul", "Pike"]
