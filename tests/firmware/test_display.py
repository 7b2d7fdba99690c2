"""The two controllers either way up, and dimming and sleep."""

import json

import pytest

from dicetower.sim.cable import sync
from dicetower.sim.oled import Panel
from tests.support.button_driver import Player
from tests.support.pixel_checks import check_screen
from tests.support.simulated_pair import WatchedPlayer

MINUTE = 60_000
PICTURE = bytes(at * 7 % 251 for at in range(1024))


def handheld(folder, built, settings, kind=Player):
    folder.mkdir()
    (folder / "board.json").write_text(json.dumps(settings))
    return kind(folder, built=built)


@pytest.mark.parametrize("flip", [False, True])
@pytest.mark.parametrize("display", ["ssd1306", "sh1106"])
def test_each_display_shows_the_same_picture_either_way_up(player, tmp_path, display, flip):
    settings = {"display": display, "flip": flip}
    other = handheld(tmp_path / "other", settings, settings, WatchedPlayer)
    for each in (player, other):
        each.press("back", "down")
    assert other.pixels() == player.pixels()


def test_the_ssd1306s_driver_leaves_noise_down_an_sh1106s_edge(player, tmp_path):
    wrong = handheld(tmp_path / "other", {"display": "sh1106"}, {}).pixels()
    for start in range(0, 1024, 128):
        assert wrong[start : start + 126] == player.pixels()[start + 2 : start + 128]
        assert all(wrong[start + 126 : start + 128])


def test_a_display_that_is_mounted_the_other_way_shows_the_picture_turned(player, tmp_path):
    turned = handheld(tmp_path / "other", {"flip": True}, {}).pixels()
    assert f"{int.from_bytes(turned):08192b}"[::-1] == f"{int.from_bytes(player.pixels()):08192b}"


@pytest.mark.parametrize(("controller", "whole"), [("ssd1306", True), ("sh1106", False)])
def test_a_frame_in_one_write_fills_only_an_ssd1306(controller, whole):
    """This is how the usual SSD1306 drivers send one."""
    panel = Panel(controller)
    panel.writeto(0x3C, b"\x00\x8d\x14\x20\x00\xa1\xc8\xaf")
    noise = panel.pixels()
    panel.writeto(0x3C, b"\x00\x21\x00\x7f\x22\x00\x07")
    panel.writeto(0x3C, b"\x40" + PICTURE)
    assert panel.pixels()[128:] == (PICTURE if whole else noise)[128:]


def test_a_module_at_the_other_address_is_found(player):
    player.board.panel.address = 0x3D
    player.board.panel.power_on()
    player.press("ok")
    assert player.stored().faults == []


def test_it_dims_after_two_minutes_and_a_press_then_counts(player):
    player.press("ok")
    panel, shown = player.board.panel, player.pixels()
    bright = panel.brightness()
    player.wait(2 * MINUTE - 1000)
    assert panel.brightness() == bright
    player.wait(1000)
    assert 0 < panel.brightness() < bright / 4
    player.wait(8 * MINUTE - 1000)
    assert player.pixels() == shown
    player.press("ok")
    assert (panel.brightness(), player.text()[0][-2:]) == (bright, "#2")


@pytest.mark.parametrize("key", ["up", "down", "left", "right", "ok", "back"])
def test_the_press_that_wakes_it_does_nothing_else_however_long_it_is(player, key):
    player.press("ok")
    shown = player.pixels()
    player.wait(10 * MINUTE)
    assert player.board.panel.brightness() == 0
    player.button(key, True)
    for _ in range(20):
        player.wait(100)
    player.button(key, False)
    assert player.pixels() == shown
    player.press(key)
    assert player.pixels() != shown


def test_it_syncs_in_its_sleep_and_wakes_to_the_news(player, laptop):
    laptop.start("bastionland")
    player.menu("Party")
    player.wait(10 * MINUTE)
    sent = player.board.panel.bytes_sent
    laptop.edit("Ada", name="Adelaide")
    sync(player, laptop.database)
    assert player.table() == laptop.campaign.table()
    assert player.board.panel.bytes_sent == sent
    player.press("ok")
    assert "Adelaide" in player.screen()


def test_it_stays_asleep_while_the_clock_goes_right_round(player):
    for _ in range(16):
        player.wait(2**26)
        assert player.board.panel.brightness() == 0


def test_a_display_that_lost_power_in_its_sleep_is_set_up_again(player):
    player.wait(10 * MINUTE)
    player.board.panel.power_on()
    player.button("ok", True)
    check_screen(player)
