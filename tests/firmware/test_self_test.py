"""The self-test, from the Handheld screen and from the power switch."""

import errno
import json

import pytest

from dicetower.sim.bluetooth import Stack
from tests.support.button_driver import CODE, Player
from tests.support.pixel_checks import check_screen

EVERY_BUTTON = ("up", "down", "left", "right", "back", "ok", "ok")


def start_holding_ok(player):
    player.held = ("ok",)
    player.restart()
    player.held = ()
    player.button("ok", False)


def framed(pixels):
    edges = pixels[0::128] + pixels[127::128]
    inside = pixels[1::128][1:-1] + pixels[126::128][1:-1]
    return set(edges) == {0xFF} and not any(inside)


def findings(player):
    found = {}
    while (row := player.selected().split("  "))[0] not in found:
        found[row[0]] = row[1]
        player.press("down")
    return found


@pytest.mark.parametrize(
    ("settings", "built", "keys"),
    [
        ({}, {"display": "sh1106", "flip": False}, ["right"]),
        ({}, {"display": "sh1106", "flip": True}, ["right", "down"]),
        (
            {"display": "sh1106", "flip": True},
            {"display": "ssd1306", "flip": False},
            ["up", "left"],
        ),
    ],
)
def test_a_wrong_display_is_put_right_blind_and_stays_so(tmp_path, settings, built, keys):
    (tmp_path / "board.json").write_text(json.dumps(settings))
    player = Player(tmp_path, built=built)
    start_holding_ok(player)
    assert not framed(player.pixels())
    player.press(*keys)
    assert framed(player.pixels())
    player.press("ok")
    player.restart()
    check_screen(player)
    assert json.loads((tmp_path / "board.json").read_text()) == built


def test_back_drops_what_was_tried(tmp_path):
    player = Player(tmp_path)
    player.menu("Handheld", "Self-test")
    player.press("right", "down", "back")
    check_screen(player)
    assert not (tmp_path / "board.json").exists()


def test_with_no_display_nothing_is_chosen(tmp_path):
    player = Player(tmp_path, built={"pins": {"sda": 0, "scl": 1}})
    start_holding_ok(player)
    player.press("right", "down", "ok")
    assert not (tmp_path / "board.json").exists()


def test_a_sound_handheld_passes_and_every_part_answers(player):
    player.radio = "btstack"
    player.restart()
    player.menu("Handheld", "Battery gauge", "Beam", "Encoder", "Buzzer", "Buzzer", "Self-test")
    player.press("ok", *EVERY_BUTTON)
    assert findings(player)["Beam"] == "Drop a die in"
    player.drop(2)
    player.turn(-2)
    assert findings(player) == {
        "Display": "✓",
        "Buttons": "✓",
        "Settings": "✓",
        "Flash memory": "✓",
        "Bluetooth": "✓",
        "Battery gauge": "61%",
        "Beam": "✓ 1",
        "Encoder": "✓ -2",
        "Buzzer": "ok: a long beep",
    }
    player.pick("Buzzer")
    assert player.board.buzzer.heard[-1] == (3000, 300)
    assert [path.name for path in player.flash.folder.glob("*.tmp")] == []


def test_it_names_what_is_wrong(player, monkeypatch):
    def out_of_memory(stack, layout):
        raise OSError(errno.ENOMEM)

    monkeypatch.setattr(Stack, "gatts_register_services", out_of_memory)
    (player.flash.folder / "board.json").write_text('{"flip": 1}')
    player.radio, player.held = "btstack", ("ok", "left")
    player.restart()
    player.button("ok", False)
    player.press("ok")
    assert "left: held" in player.screen()
    player.flash.capacity = 0
    player.press("up", "down", "back", "ok", "ok")
    found = findings(player)
    assert (found["Buttons"], found["Beam"]) == ("No left, right", "Off")
    assert found["Flash memory"] == found["Bluetooth"] == "Failed"
    assert "could not write to the flash" in player.stored().faults[-1]
    player.pick("Settings")
    assert "flip has to be true or false" in " ".join(player.text())


def test_it_opens_over_an_unfinished_roll_and_leaves_it_as_it_was(player, laptop):
    laptop.start("bastionland")
    player.hit("Ada", "Mock Heron", 2)
    player.restart()
    resumed = player.text()
    start_holding_ok(player)
    player.press("ok", "back", "back")
    assert player.text() == resumed


def test_a_locked_handheld_opens_it_and_stays_locked(player):
    player.menu("Handheld", "Role")
    player.press(*CODE, "ok", *CODE, "ok")
    start_holding_ok(player)
    assert framed(player.pixels())
    player.press("back", "back")
    assert "Unlock" in player.screen()
