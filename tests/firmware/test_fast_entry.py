"""A total, or the highest of a pool, entered on the handheld."""

import sys
from pathlib import Path

from test_call_depth import PICO_CALLS, SPARE_CALLS, deepest_chain

from dicetower.campaign.samples import import_sample
from dicetower.db.database import scratch_database
from dicetower.play.conflicts import open_conflicts
from dicetower.sim.cable import sync
from tests.support import firmware_fixtures
from tests.support.button_driver import Player
from tests.support.pixel_checks import large_type
from tests.support.simulated_pair import account
from tests.support.unix_port import Recorder, replay

firmware = firmware_fixtures.firmware


def begin_8d6(player):
    player.press("down", "down", "down", "down", "left", *["up"] * 7, "left", "up", "ok")


def test_a_total_is_checked_against_its_range_and_logged_as_one_item(player, laptop):
    laptop.prepare("free")
    begin_8d6(player)
    player.enter("Total")
    assert "Total, 8 to 48" in player.screen()
    for digits in ("49", "07", "00"):
        player.enter(*digits)
        assert f"{int(digits)} is not 8 to 48" in player.screen()
    player.enter(3)
    player.press("back")
    player.enter(2, 8)
    assert large_type(player) == ["28"]
    (entry,) = laptop.synced_log()
    assert entry["dice"] == [
        {"sides": 6, "count": 8, "total": 28, "source": "entered", "counted": True}
    ]


def test_the_way_of_entering_is_kept_until_it_is_changed(player):
    begin_8d6(player)
    player.enter("Total", 2, 8)
    player.press("ok")
    assert "Total, 8 to 48" in player.screen()
    player.enter("Each die", 6)
    assert "7 to go" in player.screen()
    assert "Total" not in player.screen()
    player.enter("Roll all")
    player.press("back", "ok")
    assert "8 to go" in player.screen()


def test_a_logged_total_can_be_corrected(player, laptop):
    laptop.prepare("free")
    begin_8d6(player)
    player.enter("Total", 2, 8)
    player.press("left")
    assert player.selected() == "Change 28  8d6"
    player.press("ok")
    player.enter(3, 1)
    assert [entry.get("total") for entry in laptop.synced_log() if not entry["undone"]] == [
        None,
        31,
    ]


def test_the_highest_of_a_pool_can_be_changed_and_outlives_a_restart(player, laptop):
    laptop.start("bastionland")
    player.hit("Zoé", "Mock Heron", "Highest")
    assert "Highest of 2d6" in player.screen()
    player.enter(6)
    player.press("back")
    player.pick("Change 6")
    player.enter(5)
    player.wait(100)
    player.restart()
    assert "5 damage: STR save" in player.screen()
    player.enter(2)
    assert "Highest of 2d6: 5 5 damage Save passed" in account(player).replace("\u00a0", " ")
    (entry,) = laptop.synced_log()
    assert [(die["face"], die.get("highest_of")) for die in entry["dice"]] == [
        (5, [6, 6]),
        (2, None),
    ]
    assert (player.sheet("Mock Heron")["hp"], player.sheet("Mock Heron")["str"]) == (0, 4)


def test_a_save_after_a_highest_is_found_when_hits_cross(player, laptop):
    laptop.start("bastionland")
    player.hit("Zoé", "Mock Heron", "Highest", 5, 4)
    laptop.do("damage", who="Mock Heron", amount="2")
    laptop.sync()
    (conflict,) = open_conflicts(laptop.campaign)
    assert "passed a STR save with 4, which fails against STR 2" in conflict.as_json()["title"]


def test_an_abandoned_highest_is_logged(player, laptop):
    laptop.start("bastionland")
    player.hit("Zoé", "Mock Heron", "Highest", 5)
    player.press("back", "back")
    assert laptop.synced_log()[0]["why"] == ["highest of 2d6 5"]


def test_generated_dice_run_none_of_it(tmp_path, laptop):
    laptop.player = player = Player(tmp_path / "unwatched")
    laptop.start("bastionland")
    player.menu("Party", "Zoé", "Attack")
    player.set("Target", "Bailiff")
    files = set()
    sys.setprofile(lambda frame, *_: files.add(frame.f_code.co_filename))
    try:
        player.press("ok", "ok")
        player.menu("Quick roll")
        player.press("left", "up", "ok")
    finally:
        sys.setprofile(None)
    ran = {Path(name).stem for name in files}
    assert {"evaluate", "explain", "apply_damage", "play_action"} <= ran
    assert not ran & {"entered_totals", "total_terms", "total_entry", "smart_dice"}
    laptop.sync()
    assert [len(entry["dice"]) > 1 for entry in laptop.log()] == [True, True]


def test_it_stays_clear_of_the_end_of_the_stack(tmp_path):
    player = Player(tmp_path / "unwatched")

    def play():
        begin_8d6(player)
        player.enter("Total", 2, 8)
        player.restart()
        player.menu("History")
        player.press("ok", "ok")
        player.pick("Change 28")
        player.enter(3, 1)

    cost, chain = deepest_chain(play)
    assert large_type(player) == ["31"]
    assert cost < PICO_CALLS - SPARE_CALLS, chain


def test_real_micropython_shows_the_same(micropython, firmware, tmp_path):
    player = Recorder(tmp_path / "flash")
    begin_8d6(player)
    player.enter("Total", 5, 0, 2, 8)
    player.press("left", "ok")
    player.enter(3, 1)
    with scratch_database() as database:
        import_sample(database, "bastionland")
        sync(player, database)
    player.menu("Party", "Zoé", "Attack")
    player.set("Dice", "Real")
    player.set("Target", "Mock Heron")
    player.press("ok")
    player.enter(5, 2)
    assert "Highest of" in player.screen()
    replay(micropython, firmware, player, tmp_path / "image")
