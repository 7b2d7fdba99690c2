"""A player's handheld, which was the GM's until a moment ago and so still holds every secret."""

import pytest
from secret_table import LURKER, PARTS_ROWS, WEAKNESS, give_to, rows, secret_party

from tests.support.simulated_pair import account


@pytest.fixture
def bastionland(player, laptop):
    laptop.start("bastionland", secret_party("bastionland"))


@pytest.fixture
def critical(player, laptop):
    laptop.start("critical", secret_party("critical"))


def start_fight(player):
    player.do("Table", "Initiative", Side_first="PC")


def test_its_characters_come_first_and_there_is_no_table(player, bastionland):
    give_to(player, "Zoé", "Bram")
    player.menu("Party")
    assert rows(player) == ["Bram", "Zoé", "Ada", "·Bailiff", "·Mock Heron", "Guide"]


def test_given_back_to_the_gm_it_has_the_whole_party_again(player, bastionland):
    give_to(player, "Zoé")
    player.menu("Party")
    player.stored().assign({"role": "gm"})
    player.wait()
    assert {"·" + LURKER, "Table"} < set(rows(player))


def test_the_cursor_is_on_its_character_whoever_played_last(player, bastionland):
    player.do("Ada", "Damage")
    give_to(player, "Zoé")
    assert player.selected().startswith("Zoé")


def test_what_is_due_from_its_own_character_is_offered(player, laptop):
    laptop.start("exp")
    give_to(player, "Tansy")
    player.begin("Tansy", "Task")
    player.enter(0, 1)
    assert "Award ▶" in account(player)


def test_one_press_from_power_reaches_its_actions_which_lack_remove(player, bastionland):
    give_to(player, "Zoé")
    player.restart()
    player.press("ok")
    assert player.text()[0].startswith("Zoé")
    assert {"Attack", "Edit", "Remove", "Hide"} & set(rows(player)) == {"Attack", "Edit"}


@pytest.mark.parametrize("other", ["Ada", "Bailiff"])
def test_the_others_can_only_be_read(player, bastionland, other):
    give_to(player, "Zoé")
    player.menu("Party", other)
    assert player.text()[0] == other
    assert "STR" in player.screen()
    player.press("ok")
    assert player.text()[0].startswith("Party")


def test_the_next_seat_is_only_ever_its_own(player, bastionland):
    give_to(player, "Ada", "Zoé")
    player.begin("Ada", "Save")
    player.enter(3)
    assert "Zoé ▶" in account(player)
    give_to(player, "Ada")
    assert "▶" not in account(player)
    player.press("back")
    assert player.selected().startswith("Ada")


def test_its_attack_takes_in_the_targets_save_and_joins_nobody_else(player, bastionland):
    give_to(player, "Ada", "Zoé")
    player.set_up("Ada", "Attack", Dice="Real", Target="Mock Heron", With="Zoé")
    player.press("right")
    assert player.selected() == "With  ◀ - ▶"
    player.press("ok")
    player.enter(5, 20)
    assert "critical_damage" in player.sheet("Mock Heron")["conditions"]
    assert "Morale" not in account(player)


def test_what_is_due_from_foes_is_left_to_the_gm(player, bastionland):
    start_fight(player)
    player.hit("Bram", "Mock Heron", 8, 20)
    player.menu("Party")
    assert "Due: Morale" in rows(player)
    give_to(player, "Ada")
    assert rows(player)[:2] == ["▶Ada", "✓Bram"]
    assert "Due: Morale" not in rows(player)


def test_it_ends_only_its_own_turn(player, bastionland):
    start_fight(player)
    give_to(player, "Zoé")
    player.menu("Party")
    assert player.selected().startswith("Zoé")
    player.press("down", "left")
    assert player.selected().startswith("▶Ada")
    player.press("up", "left")
    assert "Whole side" not in player.screen()
    player.press("ok")
    assert [name for name in ("Ada", "Bram", "Zoé") if "turn" in player.sheet(name)] == ["Zoé"]


def test_a_result_leads_to_its_other_character_but_not_to_another_players(player, bastionland):
    start_fight(player)
    give_to(player, "Ada", "Zoé")
    player.do("Ada", "End turn")
    assert account(player).endswith("Zoé ▶")
    player.do("Zoé", "End turn")
    assert "▶" not in account(player)


def test_it_does_not_roll_what_others_have_declared(player, bastionland):
    start_fight(player)
    player.do("Bram", "Declare", Target="Bailiff")
    give_to(player, "Ada")
    player.begin("Ada", "Attack", Target="Bailiff")
    assert player.screen().startswith("Others have declared")
    player.do("Ada", "Declare", Target="Bailiff")
    assert "declared" in player.sheet("Ada")
    player.menu("Party", "Ada")
    assert "Resolve" not in rows(player)


def test_it_undoes_its_own_newest_and_nobody_elses(player, laptop, bastionland):
    player.do("Ada", "Damage", Amount=2)
    player.do("Zoé", "Damage", Amount=1)
    assert player.sheet("Ada")["hp"] == 2
    laptop.sync()
    laptop.edit("Ada", pounds=9)
    laptop.sync()
    give_to(player, "Ada")
    for newer in (0, 1):
        player.menu("History")
        player.press(*["down"] * newer, "ok")
        assert "back: history" in account(player)
        player.press("left", "ok")
        assert player.text()[0].startswith("History")
    player.menu("Undo last")
    player.press("ok")
    assert (player.sheet("Ada")["hp"], player.sheet("Ada")["pounds"]) == (4, 9)
    assert player.sheet("Zoé")["hp"] == 5
    player.menu("Undo last")
    assert "nothing to undo" in player.screen().replace("\n", " ")


def test_it_corrects_its_own_face(player, bastionland):
    give_to(player, "Ada")
    player.hit("Ada", "Bailiff", 2)
    player.press("left")
    player.pick("Change 2")
    player.enter(4)
    assert player.sheet("Bailiff")["hp"] == 2
    assert player.sheet(LURKER)["hidden"]


def test_a_weakness_shows_only_while_it_is_found(player, critical):
    def shown():
        player.menu("Party", "Mercenary")
        first = player.screen()
        player.press("down")
        return WEAKNESS in first + player.screen()

    give_to(player, "Imre")
    assert not shown()
    player.begin("Imre", "Find weakness")
    player.enter(3)
    assert WEAKNESS in account(player)
    assert shown()
    player.menu("Undo last")
    player.press("ok")
    assert not shown()
    player.menu("History")
    assert "Imre" not in player.screen()


def test_an_ally_in_a_players_hands_has_no_secret_roll_or_secret_fields(player, critical):
    give_to(player, "Guide")
    player.menu("Party", "Guide")
    assert "NPC attack" not in rows(player)
    player.pick("Edit")
    assert {"Name", "Side", "Hidden", "Weakness", "Revealed"} & set(rows(player)) == {"Name"}


def test_a_secret_roll_that_is_open_is_closed_by_the_change_of_role(player, laptop, critical):
    player.begin("Table", "GM roll", **{"How many": 2})
    player.enter(player.selected())
    give_to(player, "Rook")
    assert player.selected().startswith("Rook")
    player.menu("History")
    assert "GM roll" not in player.screen()
    player.stored().assign({"role": "gm"})
    player.wait()
    player.menu("History")
    assert "GM roll  Abandoned" in player.screen()


def test_a_secret_roll_that_was_cut_off_is_not_resumed(player, critical):
    player.begin("Table", "GM roll", **{"How many": 2})
    player.enter(player.selected())
    player.stored().assign({"role": "player"})
    player.restart()
    assert player.screen().replace("\n", " ") == "That is for the GM's handheld."
    player.restart()
    assert player.text()[0].startswith("Party")


def test_a_character_that_is_taken_away_closes_its_roll(player, bastionland):
    give_to(player, "Ada")
    player.begin("Ada", "Save")
    give_to(player, "Bram")
    assert player.screen().startswith("The GM has changed")
    player.press("ok")
    assert player.text()[0].startswith("Party")


def test_with_no_character_here_it_says_what_to_do_and_starts_no_campaign(player, bastionland):
    player.stored().assign({"role": "player", "characters": ["other"]})
    player.menu("Party")
    assert "Ask the GM" in player.screen().replace("\n", " ")
    player.press("ok")
    assert player.text()[0].startswith("Campaigns")
    assert rows(player) == ["bastionland"]


def test_a_role_from_a_later_version_is_trusted_least(player, bastionland):
    player.stored().assign({"role": "spectator"})
    player.menu("Party")
    assert "no character here" in player.screen().replace("\n", " ")


def test_plain_dice_stay(player, bastionland):
    give_to(player, "Ada")
    player.menu("Quick roll")
    player.press("ok")
    player.menu("Type dice")
    player.type("3d6")
    player.press("ok")
    player.menu("History")
    assert [line.strip("[").split()[0] for line in player.text()[1:3]] == ["3d6", "d20"]


def test_it_cannot_pair_or_change_its_role(player, bastionland):
    player.interpreter.main["app"]._board.has_radio = True
    give_to(player, "Ada")
    player.menu("Handheld")
    own = ["Name", "Player", "Test a die", "Battery gauge", "Bluetooth"]
    assert rows(player) == [*own, *PARTS_ROWS, "About"]
    player.pick("Player")
    assert player.text()[0] == "It plays Ada."
    assert player.stored().role() == "player"
