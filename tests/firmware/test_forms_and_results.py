"""What a form or a result says is true, and one more press does no harm."""

import pytest

from tests.support.button_driver import CODE
from tests.support.pixel_checks import large_type


def gang():
    thugs = [
        {"name": name, "side": "npc", "hp": 1, "str": 9, "group": "Gang"}
        for name in ("Moll", "Nat", "Oz")
    ]
    boss = {"name": "Boss", "side": "npc", "hp": 3, "cha": 12, "group": "Gang", "leader": True}
    ada = {"name": "Ada", "hp": 4, "weapons": [{"name": "Sabre", "damage": "d8"}]}
    return {"game": "bastionland", "characters": [ada, *thugs, boss]}


def test_an_ambush_has_no_chance_and_keeps_real_dice(player, laptop):
    laptop.start("critical")
    player.set_up("Table", "Initiative", Dice="Real")
    assert "Chance" in player.screen()
    player.set("Ambush by", "NPC")
    assert "Chance" not in player.screen()
    player.press("ok")
    player.set_up("Rook", "Check")
    assert "Dice  Real" in player.screen()


def test_a_roll_without_dice_does_not_replace_how_the_last_was_thrown(player, laptop):
    laptop.start("critical")
    player.begin("Table", "Initiative")
    player.enter(1, 2, 0)
    player.do("Table", "End fight")
    player.do("Table", "Initiative", Ambush_by="PC")
    player.restart()
    player.set_up("Rook", "Check")
    assert "Dice  Real" in player.screen()


def test_a_waived_morale_save_has_no_chance(player, laptop):
    laptop.start("bastionland", gang())
    player.set_up("Nat", "Morale", Waive_it="Yes")
    assert "%" not in player.screen()


@pytest.mark.parametrize(("game", "own", "left"), [("free", "2d6", 4), ("exp", None, 3)])
def test_initiative_counts_everybodys_dice(player, laptop, game, own, left):
    people = [{"name": name} for name in ("Ada", "Bram", "Cy")]
    people[1] |= {"initiative_roll": own} if own else {}
    laptop.start(game, {"game": game, "characters": people})
    player.begin("Table", "Initiative")
    for count in range(left, 0, -1):
        assert player.text()[1].endswith(f"{count} to go")
        player.enter(3)
    assert large_type(player) == ["ROUND 1"]


def test_a_morale_save_is_the_groups_and_is_made_once(player, laptop):
    laptop.start("bastionland", gang())
    player.hit("Ada", "Moll", 3, 20)
    assert player.text()[-1] == "▼ more  Morale ▶"
    player.press("right")
    assert player.text()[0].startswith("Gang: Morale")
    player.press("ok")
    player.enter(2)
    assert large_type(player) == ["HOLDS"]
    assert "▶" not in player.screen()
    player.press("right")
    assert large_type(player) == ["HOLDS"]
    player.press("ok", "ok")
    assert player.selected() != "Morale"


def test_a_locked_handheld_does_not_name_a_foes_group(player, laptop):
    laptop.start("bastionland", gang())
    player.begin("Nat", "Morale")
    player.enter(2)
    laptop.edit("Oz", group="Gang too")
    laptop.sync()
    player.menu("Handheld", "Role")
    player.press(*CODE, "ok", *CODE, "ok")
    player.menu("History")
    assert "Nothing rolled yet" in player.screen()
    player.menu("Party")
    player.seek("down", "Nat")
    player.press("right")
    assert "HP" in player.screen()
    assert "Gang" not in player.screen()


def test_suppressive_fire_is_on_the_first_page_and_cover_comes_next(player, laptop):
    card = {"skull": 1, "flame": "suppressive_fire"}
    merc = {"name": "Merc", "side": "npc", "attack": 2, "health": 4, "combat_table": card}
    rook = {"name": "Rook", "main": "physical", "weapons": [{"name": "Gun", "damage": 1}]}
    laptop.start("critical", {"game": "critical", "characters": [rook, merc]})
    player.do("Table", "Initiative", Ambush_by="NPC")
    player.begin("Merc", "NPC attack")
    player.enter("skull", "flame")
    assert large_type(player) == ["1 DAMAGE"]
    assert "Suppressive Fire" in player.screen()
    player.press("right")
    assert player.text()[0].startswith("Rook: Take cover")


def test_ok_alone_does_not_hurt_whoever_has_the_turn(player, laptop):
    people = [{"name": "Ada", "hp": 9}, {"name": "Rat", "side": "npc", "hp": 9}]
    laptop.start("free", {"game": "free", "characters": people})
    player.do("Table", "Initiative", Seat_order="Yes")
    player.do("Rat", "Damage", Amount=3)
    player.press(*["ok"] * 4)
    assert (player.sheet("Ada")["hp"], player.sheet("Rat")["hp"]) == (9, 6)
    assert laptop.synced_log()[-1]["action"] == "end-turn"


def test_a_scar_with_no_table_offers_no_roll(player, laptop):
    laptop.start("bastionland")
    player.hit("Bailiff", "Ada", 4)
    assert player.sheet("Ada")["scars"] == [4]
    player.press("down", "down")
    assert "Scar roll" not in player.screen()


def test_a_test_of_a_die_says_how_to_finish(player):
    player.menu("Handheld", "Test a die", "New d20")
    player.type("Red")
    player.enter(20, 20, 20)
    assert "back: finish" in player.screen()


def test_the_keyboard_says_when_it_takes_no_more(player):
    player.menu("Handheld", "Name")
    player.press(*["ok"] * 61)
    assert "No more than 60" in player.screen()


def test_a_long_notice_can_be_read_to_its_end(player, laptop):
    people = [{"name": f"Somebody {number}", "hp": 9} for number in range(8)]
    laptop.start("bastionland", {"game": "bastionland", "characters": people})
    laptop.do("deprive")
    laptop.sync()
    player.menu("Undo last")
    player.press("ok")
    pages = []
    while player.screen().endswith("▼"):
        pages.append(player.screen())
        player.press("down")
    told = " ".join([*pages, player.screen()])
    assert [each["name"] for each in people if each["name"] not in told] == []
