"""board.json: what it changes, what a bad one does, and what saving keeps."""

import json

import pytest
from secret_table import rows

from shared_rules.boards import pins_for
from tests.support.paths import FIXTURES
from tests.support.pixel_checks import check_screen
from tests.support.simulated_pair import WatchedPlayer

# As a user of its first release might have written it. Never edit it: add another.
FIRST = FIXTURES / "board-1.json"


def restart_with(player, text, built=None):
    (player.flash.folder / "board.json").write_bytes(text)
    player.built = built or {}
    player.restart()


def saved(player):
    return json.loads((player.flash.folder / "board.json").read_bytes())


def test_a_file_of_the_first_format_still_means_the_same(player):
    built = {"display": "sh1106", "flip": True, "pins": {"sda": 2, "scl": 3, "ok": 16, "beam": 17}}
    restart_with(player, FIRST.read_bytes(), built)
    player.wait(2000)
    player.drop()
    player.turn(1)
    player.press("ok")
    assert "14" in player.screen()
    assert (player.board.buzzer.heard, player.stored().faults) == ([], [])
    player.menu("Handheld")
    assert "Battery gauge" not in rows(player)


def test_saving_keeps_what_it_does_not_know(player):
    before = json.loads(FIRST.read_bytes()) | {"parts": ["beam", "lamp"]}
    restart_with(player, json.dumps(before).encode(), before)
    player.menu("Handheld", "Encoder")
    assert saved(player) == before | {"parts": ["beam", "encoder", "lamp"]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b'{"flip": true', "it is not JSON"),
        (b"", "it is not JSON"),
        (b"\xff\xfe{", "it is not JSON"),
        (b"[" * 2000, "it is not JSON"),
        (b" " * 3000, "it is longer than 2,048 bytes"),
        (b"null", "it has to hold a JSON object"),
        (b'{"pins": {"ok": 23}}', "GPIO 23, for ok, is reserved"),
        (b'{"board": "esp32"}', "board is esp32, but the chip says pico"),
    ],
    ids=range(8),
)
def test_a_bad_file_leaves_the_defaults_and_is_reported(player, laptop, text, cause):
    restart_with(player, text)
    assert "In board.json" in player.screen()
    player.press("ok", "ok")
    laptop.start("exp")
    assert len(laptop.log()) == 1
    (notice,) = laptop.read_notices()
    assert cause in notice


def test_a_file_that_cannot_be_opened_does_not_stop_the_boot(player):
    (player.flash.folder / "board.json").mkdir()
    player.restart()
    assert "board.json" in player.stored().faults[0]


def test_an_unreadable_file_is_set_aside_and_not_written_over(player):
    restart_with(player, b'{"pins": {"ok": 3}')
    player.menu("Handheld", "Beam")
    assert saved(player) == {"parts": ["beam"]}
    assert (player.flash.folder / "board.json.bad").read_bytes() == b'{"pins": {"ok": 3}'


def test_pins_that_an_unknown_chip_refuses_do_not_stop_the_boot(player):
    player.machine = "Some board with RP9999"
    restart_with(player, b'{"board": "esp32"}')
    assert "the chip refused it" in player.stored().faults[0]
    player.press("ok", "ok")
    assert player.text()[0].endswith("#1")


@pytest.mark.parametrize(
    ("machine", "board"),
    [
        ("Raspberry Pi Pico 2 W with RP2350", "pico2-w"),
        ("Generic ESP32 module with ESP32", "esp32"),
        ("Generic ESP32S3 module with ESP32-S3", "esp32-s3"),
        ("ESP32C3 module with ESP32-C3", "esp32-c3"),
    ],
)
def test_each_kind_of_chip_works_its_own_pins_with_no_file(tmp_path, machine, board):
    player = type("Built", (WatchedPlayer,), {"machine": machine})(tmp_path)
    player.press("ok", "left", "right", "up", "down")
    player.menu("Handheld")
    if pins_for(board)["beam"] is None:
        assert rows(player) == ["Name", "Role", "Test a die", "Self-test", "About"]
        return
    player.pick("Battery gauge")
    assert player.selected() == "Battery gauge  61%"
    player.pick("Beam", "Encoder", "Buzzer")
    player.menu("Quick roll")
    player.wait(2000)
    player.drop()
    player.turn(-1)
    check_screen(player)
    assert (player.selected(), player.stored().faults) == ("12", [])
    assert player.board.buzzer.heard
