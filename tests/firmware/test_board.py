"""Buttons, the display and the serial port."""

import pytest

from dicetower.sim.board import PICO_PINS
from dicetower.sim.cable import sync
from shared_rules.boards import pins_for
from tests.support.button_driver import CODE, Player
from tests.support.pixel_checks import check_screen, large_type


def hold(player, key, span_ms):
    player.button(key, True)
    for _ in range(span_ms // 10):
        player.wait(10)
    player.button(key, False)


def tap_unseen(player, key):
    """A tap that is over before the firmware runs again, as during an erase."""
    for down in (True, False):
        player.board.wait(35)
        player.board.button(key, down)


def test_a_press_acts_on_its_first_edge_and_its_bounces_do_nothing(player):
    player.button("ok", True)
    assert player.text()[0].endswith("#1")
    player.button("ok", False)
    player.wait(1000)
    assert player.text()[0].endswith("#1")


def test_presses_made_while_the_firmware_is_busy_all_count_in_order(player):
    for key in ("left", "up", "up", "right", "down", "ok"):
        tap_unseen(player, key)
    player.wait()
    assert player.text()[-1].startswith("3d12: ")


def test_an_arrow_repeats_after_a_pause_until_it_is_let_go(player):
    player.press("left")
    hold(player, "up", 300)
    assert player.selected() == "2"
    hold(player, "up", 1200)
    assert player.selected() == "14"
    player.wait(1000)
    assert player.selected() == "14"


def test_ok_and_back_never_repeat(player):
    hold(player, "ok", 4000)  # The clock wraps meanwhile.
    assert player.text()[0].endswith("#1")
    player.menu("History")
    player.press("ok")
    hold(player, "back", 2000)
    assert player.text()[0] == "History"


def test_moving_the_cursor_sends_only_part_of_the_screen(player):
    player.menu()
    before = player.board.panel.bytes_sent
    player.press("down")
    assert 128 < player.board.panel.bytes_sent - before <= 3 * (4 + 129)


def test_with_no_display_it_still_rolls_syncs_and_says_so(player, laptop):
    player.board.panel.present = False
    for _ in range(3):
        tap_unseen(player, "ok")
        player.wait()
    player.board.panel.present = True
    player.press("ok")
    check_screen(player)
    laptop.start("exp")
    assert len(laptop.log()) == 4
    (notice,) = laptop.read_notices()
    assert "The display does not answer" in notice


def test_with_no_display_from_the_start_it_boots_syncs_and_says_so(tmp_path, laptop):
    blind = Player(tmp_path / "blind", built={"pins": {"sda": 0, "scl": 1}})
    blind.press("ok")
    laptop.prepare("exp")
    sync(blind, laptop.database, move=True)
    assert (blind.text(), len(laptop.log())) == ([], 1)
    (notice,) = laptop.read_notices()
    assert "The display does not answer" in notice


@pytest.mark.parametrize("key", ["up", "down", "left", "right", "ok", "back"])
def test_with_a_button_stuck_from_the_start_it_syncs_and_names_it(player, laptop, key):
    player.held = (key,)
    player.restart()
    first = player.text()
    player.wait(9000)
    assert (player.text(), player.stored().faults) == (first, [])
    player.wait(1000)
    laptop.start("exp")
    player.wait(60_000)
    laptop.sync()
    (notice,) = laptop.read_notices()
    assert f"The {key} button is stuck" in notice


def test_an_arrow_that_sticks_stops_repeating_and_the_rest_still_work(player, laptop):
    player.press("right")
    player.button("up", True)
    for _ in range(310):
        player.wait(100)
    assert "The up button is stuck" in player.screen()
    player.press("ok")
    modifier = player.selected()
    for _ in range(10):
        player.wait(100)
    assert player.selected() == modifier
    assert 290 < int(modifier) < 300
    player.press("ok")
    assert player.text()[0].endswith("#1")
    laptop.start("exp")
    assert len(laptop.read_notices()) == 1
    player.button("up", False)
    player.press("up")
    assert int(player.selected()) == int(modifier) + 1


def test_a_stuck_button_does_not_keep_a_shared_handheld_unlocked(player):
    player.menu("Handheld", "Role")
    player.press(*CODE, "ok", *CODE, "ok")
    player.pick("Unlock")
    player.press(*CODE, "ok")
    player.button("right", True)
    for _ in range(52):
        player.wait(1000)
    assert "Unlock" in player.screen()


def test_ctrl_c_reaches_the_repl(player):
    player.press("ok")
    assert player.talk(b"\r\x03").endswith(b">>> ")
    assert not player.running


def test_it_says_nothing_until_it_is_asked(player):
    player.press("ok", "ok")
    assert player.talk(b"AT+GMM\r\nM115\n~~~\n" + bytes(range(4, 200))) == b""
    player.press("ok")
    assert large_type(player) != []


def test_the_virtual_board_is_wired_as_a_pico():
    assert pins_for("pico") == PICO_PINS
