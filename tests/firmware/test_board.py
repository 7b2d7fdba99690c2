"""Buttons, the display, the pin maps and the serial port."""

import pytest

from dicetower.sim.board import BUTTON_PINS
from eyes import check_screen, large_type
from roller.board.pins import pins_for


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


def test_ctrl_c_reaches_the_repl(player):
    player.press("ok")
    assert player.talk(b"\r\x03").endswith(b">>> ")
    assert not player.running


def test_it_says_nothing_until_it_is_asked(player):
    player.press("ok", "ok")
    assert player.talk(b"AT+GMM\r\nM115\n~~~\n" + bytes(range(4, 200))) == b""
    player.press("ok")
    assert large_type(player) != []


@pytest.mark.parametrize(
    ("machine", "reserved"),
    [
        ("Raspberry Pi Pico W with RP2040", {23, 24, 25, 29}),
        ("Generic ESP32 module with ESP32", {0, 1, 2, 3, 5, *range(6, 13), 15, 16, 17}),
        ("Generic ESP32S3 module with ESP32-S3", {0, 3, 19, 20, *range(26, 38), 45, 46}),
        ("ESP32C3 module with ESP32C3", {2, 8, 9, *range(12, 22)}),
    ],
)
def test_each_board_has_eight_pins_that_are_free_to_use(machine, reserved):
    pins = pins_for(machine)
    assert len({pins.sda, pins.scl, *pins.buttons} - reserved) == 8


def test_the_virtual_board_is_wired_as_a_pico():
    assert pins_for("Raspberry Pi Pico with RP2040").buttons == tuple(BUTTON_PINS.values())
