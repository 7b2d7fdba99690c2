"""Handheld, Test a die: from the first press to the laptop's verdict."""

import random

import pytest
import test_power_cuts
from secret_table import give_to

from dicetower.db.database import scratch_database
from dicetower.formats.recap import recap
from dicetower.stats.fairness.report import report
from dicetower.web.players.view import players_view
from tests.support import firmware_fixtures
from tests.support.button_driver import CODE
from tests.support.simulated_pair import Laptop, WatchedPlayer, faces
from tests.support.unix_port import LEAST_HEAP, Recorder, install, replay, run_micropython

pytestmark = pytest.mark.slow

firmware = firmware_fixtures.open_firmware
cut_everywhere = test_power_cuts.cut_everywhere


def begin(player, die="d6", name="Red"):
    player.menu("Handheld", "Test a die")
    player.seek("down", f"^New {die}( |$)")
    player.press("ok")
    player.type(name)


def synced_faces(laptop):
    return [[face for _, face, _ in faces(entry)] for entry in laptop.synced_log()]


def throws(count, sides=6):
    return random.Random(count).choices(range(1, sides + 1), k=count)


def test_a_loaded_die_goes_from_the_buttons_to_a_verdict(player, laptop):
    laptop.start("bastionland")
    begin(player)
    thrown = [6, 6, 6, 1, 2, 3, 4, 5] * 26
    player.enter(*thrown)
    assert player.text()[0].startswith("Red  d6 #208")
    player.press("back", "back")
    assert "Red: 208 so far." in player.screen()
    assert synced_faces(laptop) == [thrown[:100], thrown[100:200], thrown[200:]]
    (row,) = report(laptop.campaign)
    assert (row["name"], row["source"], row["rolls"], row["verdict"]) == (
        ("Red", "entered", 208, "suspect")
    )


@pytest.mark.parametrize(("sides", "average"), [(6, 2.2), (20, 3.2)])
def test_a_face_takes_few_presses(player, sides, average):
    begin(player, f"d{sides}")
    player.pressed.clear()
    player.enter(*range(1, sides + 1))
    assert len(player.pressed) / sides <= average


def test_slips_are_taken_back_even_at_the_end_of_a_batch(player, laptop):
    laptop.start("exp")
    begin(player)
    player.enter(1)
    player.press("back", "ok")
    player.restart()
    assert "Quick roll" in player.screen()
    player.menu("Handheld", "Test a die", "Red")
    thrown = throws(98)
    player.enter(*thrown, 2, 3)
    player.press("back")
    assert player.selected() == "Take back 3"
    player.press("ok", "back", "ok", "back")
    player.pick("Carry on")
    player.enter(5)
    player.press("back", "back")
    assert synced_faces(laptop) == [[*thrown, 5]]


def test_a_restart_carries_on_with_every_face(player, laptop):
    laptop.start("bastionland")
    begin(player)
    thrown = throws(103)
    for number, face in enumerate(thrown, 1):
        player.enter(face)
        if number in (1, 50, 100, 101, 103):
            shown = player.screen()
            player.restart()
            assert player.screen() == shown
    player.press("back", "back")
    player.restart()
    assert "Quick roll" in player.screen()
    assert synced_faces(laptop) == [thrown[:100], thrown[100:]]


def test_a_die_is_taken_up_again_by_its_row_or_its_name(player, laptop):
    begin(player)
    player.enter(1, 2)
    player.press("back", "back", "ok")
    assert player.selected() == "Red  d6 #2"
    player.press("ok")
    player.enter(3)
    laptop.start("free")  # It joins its first campaign in mid-test.
    player.enter(4)
    begin(player, name="")
    player.enter(6)
    begin(player)
    assert player.text()[0].startswith("Red  d6 #4")
    laptop.sync()
    assert {row["name"]: row["rolls"] for row in report(laptop.campaign)} == {
        "Red": 4,
        "Unnamed": 1,
    }


@pytest.mark.parametrize(
    ("die", "cells", "expected"),
    [
        ("D12", ["X", 0, 3], ["X", 0, 3]),
        ("D6", ["skull"] * 100, ["skull"] * 100),
        ("D8", [8], [8]),
        ("dF", [-1, 0], [-1, 0]),
        ("d100", [0, 0, 4, 2], [100, 42]),
    ],
)
def test_dice_with_faces_of_their_own(player, laptop, die, cells, expected):
    laptop.start("critical")
    begin(player, die)
    player.enter(*cells)
    player.restart()
    player.press("back", "back")
    assert synced_faces(laptop) == [expected]
    assert [(x["die"], x["rolls"]) for x in report(laptop.campaign)] == [(die, len(expected))]


def test_too_long_a_name_is_refused(player):
    begin(player, name="a" * 21)
    assert "at most 20 letters" in " ".join(player.text())


def test_it_is_no_part_of_the_evening(player, laptop, tmp_path):
    laptop.start("bastionland")
    other = WatchedPlayer(tmp_path / "other", chip=b"another!")
    laptop.sync(other)
    before = recap(laptop.campaign), players_view(laptop.database)
    begin(player)
    player.enter(1, 2, 3)
    player.menu("History")
    assert player.text()[1:2] == ["[Test: Red  3 thrown]"]
    assert [entry["text"] for entry in laptop.synced_log()] == ["Test: Red | 3 thrown"]
    assert (recap(laptop.campaign), players_view(laptop.database)) == before
    laptop.sync(other)
    other.menu("History")
    assert "Nothing rolled yet" in other.screen()
    player.set_up("Ada", "Save")
    player.seek("down", "^Dice")
    assert "Auto" in player.selected()


def test_a_player_can_test_a_die(player, laptop):
    laptop.start("bastionland")
    give_to(player, "Ada")
    begin(player)
    player.enter(4)
    player.restart()
    player.enter(5)
    player.press("back", "back")
    laptop.sync()
    assert report(laptop.campaign)[0]["rolls"] == 2


def test_a_shared_handheld_carries_on_locked(player, laptop):
    laptop.start("bastionland")
    player.menu("Handheld", "Role")
    player.press(*CODE, "ok", *CODE, "ok")
    player.menu("Handheld")
    player.press(*CODE, "ok")
    player.pick("Test a die", "New d6")
    player.type("Red")
    player.enter(4)
    player.restart()
    player.enter(5)
    player.press("back", "back")
    laptop.sync()
    assert report(laptop.campaign)[0]["rolls"] == 2


def test_a_damaged_list_of_dice_is_reported(player):
    begin(player)
    player.enter(4)
    (player.flash.folder / "data/campaigns/_/dice").write_bytes(b"junk")
    player.restart()
    assert "could not be read" in " ".join(player.text())
    begin(player)
    assert player.stored().faults == []


@pytest.fixture(scope="module")
def long_test(tmp_path_factory):
    recorder = Recorder(tmp_path_factory.mktemp("flash"))
    with scratch_database() as database:
        laptop = Laptop(database, recorder)
        laptop.start("critical")
        begin(recorder, "d20", "a" * 20)
        recorder.enter(*throws(150, 20))
        recorder.restart()
        recorder.enter(*throws(50, 20))
        recorder.menu("History")
        laptop.sync()
        assert [len(entry["dice"]) for entry in laptop.log()] == [100, 100]
    return recorder


@pytest.mark.parametrize("program_bytes", [256, 32], ids=["pico", "esp32"])
def test_a_face_does_not_cost_an_erase(micropython, firmware, long_test, tmp_path, program_bytes):
    install(micropython, firmware, tmp_path / "image", program_bytes)
    args = ["count_erases.py", tmp_path / "image", program_bytes]
    lines = run_micropython(micropython, *args, steps="\n".join(long_test.steps))
    counted = [line.split() for line in lines]
    assert [screen for screen, _ in counted] == [screen for screen, _ in long_test.seen]
    testing = [
        int(x[1]) for x, (_, text) in zip(counted, long_test.seen, strict=True) if " #" in text[0]
    ]
    print("erases for each face:", (testing[-1] - testing[0]) / 200)
    assert 0 < (testing[-1] - testing[0]) / 200 < 0.45


def test_it_fits_a_small_heap(micropython, firmware, long_test, tmp_path):
    replay(micropython, firmware, long_test, tmp_path / "image", LEAST_HEAP)


@pytest.mark.parametrize("program_bytes", [256, 32], ids=["pico", "esp32"])
def test_no_power_cut_loses_a_face_or_counts_it_twice(cut_everywhere, program_bytes):
    def short_test(player, laptop):
        begin(player)
        player.enter(*throws(8))
        player.press("back", "ok")
        player.restart()
        player.enter(3)
        player.press("back", "back")

    writes, failures = cut_everywhere(short_test, program_bytes)
    assert not failures, failures[0]
    assert len(writes.lines) > 10
