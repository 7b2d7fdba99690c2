"""The GM's handheld: hiding characters, and its own settings."""

import pytest
from secret_table import LURKER, PARTS_ROWS, asks_for_code, rows, secret_party, unlocked

from tests.support.button_driver import CODE


def test_it_loads_nothing_of_the_other_roles(player, laptop):
    player.keeps_code = True
    player.restart()
    laptop.start("bastionland")
    player.hit("Ada", "Bailiff", 2)
    player.menu("History")
    assert "handheld.screens.history" in player.interpreter.modules
    assert not {"handheld.ui.player_access", "handheld.ui.gm_lock"} & set(
        player.interpreter.modules
    )


def test_a_hidden_foe_is_marked_and_shown_in_two_presses(player, laptop):
    laptop.start("bastionland", secret_party("bastionland"))
    player.begin("Ada", "Save")
    player.enter(3)
    player.menu("Party")
    player.seek("down", LURKER)
    assert player.selected() == f"·{LURKER}  Hidden"
    player.press("ok", "ok")
    assert player.selected() == f"·{LURKER}  3 HP 6 STR"
    player.pick("Bailiff", "Hide")
    assert player.selected() == "·Bailiff  Hidden"
    player.pick("Ada")
    assert "Hide" not in rows(player)
    assert [entry["action"] for entry in laptop.synced_log()] == ["save", "edit", "edit"]
    assert ("hidden" in player.sheet(LURKER), player.sheet("Bailiff")["hidden"]) == (False, True)


def test_the_next_seat_skips_the_hidden(player, laptop):
    laptop.start("bastionland", secret_party("bastionland"))
    player.begin("Mock Heron", "Save")
    player.enter(3)
    assert player.screen().endswith("Bailiff ▶")


@pytest.mark.parametrize("rolls", [0, 5, 6, 7])
def test_history_ends_with_what_was_given_up(player, rolls):
    player.press(*["ok"] * rolls)
    player.stored().log.given_up = 120
    player.menu("History")
    player.press(*["down"] * (rolls + 3), "ok")
    assert player.selected() == "120 older given up"
    player.press("up")
    assert player.selected().startswith("d20" if rolls else "120")


def test_its_name_has_1_to_20_letters(player):
    player.menu("Handheld", "Name")
    player.type("a" * 21)
    assert "1 to 20" in player.screen()
    player.press("ok")
    player.tap("Clear")
    player.type("Den")
    player.restart()
    player.menu("Handheld")
    assert player.selected() == "Name  Den"


def test_sharing_it_takes_the_same_code_twice(player):
    player.menu("Handheld", "Role")
    player.press("up", "up", "up", "ok")
    assert "Too short" in player.screen()
    player.press(*CODE, "ok", *CODE[1:], "ok")
    assert "differed" in player.screen()
    assert player.stored().role() == "gm"
    player.press(*CODE, "ok", *CODE, "ok")
    assert player.stored().role() == "shared"
    player.menu("Handheld")
    assert asks_for_code(player)


def test_the_code_is_changed_and_the_sharing_ended_behind_the_code(player):
    other = ["left"] * 4
    player.menu("Handheld", "Role")
    player.press(*CODE, "ok", *CODE, "ok")
    player.menu("Handheld")
    player.press(*CODE, "ok")
    player.pick("Change code")
    player.press(*other, "ok", *other, "ok")
    player.menu("Lock", "Handheld")
    player.press(*CODE, "ok")
    assert "Wrong code" in player.screen()
    player.press(*other, "ok")
    player.pick("Role")
    assert player.selected() == "Role  GM"
    assert not unlocked(player)
    player.menu()
    assert "lock" not in " ".join(rows(player)).lower()


def test_the_gauge_shows_the_charge_once_it_is_on(player):
    player.board.battery_mv = 3840
    player.menu("Handheld")
    player.seek("down", "Battery gauge  Off")
    player.press("ok")
    assert player.selected() == "Battery gauge  51%"
    assert player.stored().identity["gauge"] is True


def test_the_radios_rows_are_there_only_with_a_radio(player):
    player.interpreter.main["app"]._board.has_radio = False
    player.menu("Handheld")
    assert rows(player) == ["Name", "Role", "Test a die", "Battery gauge", *PARTS_ROWS, "About"]
    player.interpreter.main["app"]._board.has_radio = True
    player.press("down")
    assert {"Bluetooth", "Pair laptop", "Forget laptops"} < set(rows(player))
    player.pick("Bluetooth")
    assert player.stored().identity["radio"] is False
    assert "Pair laptop" not in rows(player)


def test_forgetting_laptops_takes_two_presses_together(player):
    store = player.stored()
    player.interpreter.main["app"]._board.has_radio = True
    player.menu("Handheld")
    player.interpreter.modules["handheld.storage.atomic_files"].save(
        "data/keys", {"chip": store.chip, "keys": [bytes(16)]}
    )
    player.pick("Forget laptops")
    player.press("up", "down")
    assert player.selected() == "Forget laptops  1"
    player.press("ok", "ok")
    assert player.selected() == "Forget laptops  0"
