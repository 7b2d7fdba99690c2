"""What is shown is saved, whatever becomes of the power, the flash or the firmware."""

import errno
import itertools
import shutil
import zlib
from contextlib import suppress

import pytest

from dicetower.db.database import scratch_database
from dicetower.sim.cable import sync
from shared_rules.errors import Refusal
from shared_rules.protocol.packing import pack
from tests.support.pixel_checks import check_screen, large_type
from tests.support.simulated_pair import Laptop, WatchedPlayer

SLOTS = 24


class PowerCut(BaseException):
    pass


def cut_power_at(flash, step):
    """The power fails at this write, rename or removal, before it takes effect."""
    steps = itertools.count()

    def failing(operation):
        def attempt(*args, **options):
            if next(steps) == step:
                raise PowerCut
            return operation(*args, **options)

        return attempt

    working = {name: getattr(flash, name) for name in ("commit", "rename", "remove", "mkdir")}
    vars(flash).update({name: failing(operation) for name, operation in working.items()})
    return lambda: vars(flash).update(working)


def record(kind, value):
    body = pack(value)
    data = bytes([0xD1, kind]) + len(body).to_bytes(2) + body
    return data + zlib.crc32(data).to_bytes(4)


def campaign_file(player, name):
    return player.flash.folder / "data" / "campaigns" / (player.stored().campaign or "_") / name


def flip(path, at):
    data = bytearray(path.read_bytes())
    data[at] ^= 0x40
    path.write_bytes(data)


def roll(player, count):
    player.menu("Quick roll")
    totals = []
    for _ in range(count):
        player.press("ok")
        totals += map(int, large_type(player))
    return totals


def totals_logged(laptop):
    return [entry["total"] for entry in laptop.synced_log() if entry["action"] == "roll"]


def test_a_result_is_not_shown_until_it_is_on_flash(player):
    before = player.pixels()
    cut_power_at(player.flash, 0)
    with pytest.raises(PowerCut):
        player.press("ok")
    assert player.pixels() == before


def short_evening(player, laptop, shown):
    """Joins a campaign, fills a file of the journal, saves a checkpoint, and changes the table."""
    shown += roll(player, 1)
    laptop.sync()
    player.hit("Bailiff", "Zoé", 2)
    shown.append("hit")
    for _ in range(2):
        player.menu("Quick roll")
        player.press("left", *["up"] * 99, "right", "up", "up")
        for _ in range(4):
            player.press("ok")
            shown += map(int, large_type(player))
        player.wait(2000)
        laptop.do("attack", "1", who="Bailiff", target="Ada")
        laptop.sync()


@pytest.mark.slow
def test_a_power_cut_at_any_write_loses_nothing_that_was_shown(tmp_path):
    for step in itertools.count():
        player, shown, finished = WatchedPlayer(tmp_path / str(step)), [], False
        with scratch_database() as database:
            laptop = Laptop(database, player)
            laptop.prepare("bastionland")
            restore = cut_power_at(player.flash, step)
            with suppress(PowerCut):
                short_evening(player, laptop, shown)
                finished = True
            restore()
            player.restart()
            own = [entry for entry in laptop.synced_log() if entry["origin"] != "laptop"]
            assert [entry.get("total", "hit") for entry in own] == shown, f"cut at {step}"
            assert player.sheet("Zoé")["hp"] == (4 if "hit" in shown else 6)
            assert laptop.read_notices() == []
        if finished:
            break
    assert step > 20
    assert campaign_file(player, "1").exists()


@pytest.mark.slow
def test_a_start_reads_no_more_of_a_long_journal_than_of_a_short_one(player, laptop):
    laptop.start("bastionland")
    player.hit("Bailiff", "Ada", 3)
    for _ in range(12):
        roll(player, 50)
        player.wait(2000)
    opened, real_open = [], player.flash.open
    player.flash.open = lambda name, mode: opened.append(name) or real_open(name, mode)
    player.restart()
    assert len(list(campaign_file(player, ".").iterdir())) > 6
    assert len({name for name in opened if name.split("/")[-1].isdigit()}) <= 2
    assert len([name for name in opened if "+" in name]) <= 2 * SLOTS
    assert player.sheet("Ada")["hp"] == 1
    assert player.text()[0].endswith("▲601")


def test_a_damaged_record_costs_that_roll_alone_and_is_reported(player, laptop):
    laptop.start("exp")
    totals = roll(player, 3)
    player.stored().log.journal.flush()
    flip(campaign_file(player, "0"), 80)
    player.restart()
    assert large_type(player) == ["DAMAGED"]
    assert totals_logged(laptop) == [totals[0], totals[2]]
    assert "damaged" in " ".join(laptop.read_notices())


SLOT_DAMAGE = {
    "cursor": lambda path: flip(path, 2),
    "record": lambda path: flip(path, 30),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:-9]),
    "emptied": lambda path: path.write_bytes(b""),
    "removed": lambda path: path.unlink(),
}


@pytest.mark.parametrize(
    ("slot", "damage"), [*itertools.product((0, 1), SLOT_DAMAGE), (2, "cursor"), (2, "record")]
)
def test_a_damaged_slot_costs_that_roll_alone_and_is_reported_until_a_sync(
    player, laptop, slot, damage
):
    laptop.start("exp")
    totals = roll(player, 3)
    SLOT_DAMAGE[damage](campaign_file(player, f"+{slot}"))
    del totals[slot]
    player.restart()
    assert large_type(player) == ["DAMAGED"]
    totals += roll(player, 2)
    assert totals_logged(laptop) == totals
    assert "damaged" in " ".join(laptop.read_notices())
    player.restart()
    assert large_type(player) != ["DAMAGED"]


def test_half_of_a_write_is_neither_a_roll_nor_damage(player, laptop):
    laptop.start("exp")
    totals = roll(player, 1)
    player.press("left", *["up"] * 99)
    restore = cut_power_at(player.flash, 2)
    with pytest.raises(PowerCut):
        player.press("ok")
    restore()
    assert campaign_file(player, "+2").stat().st_size
    for _ in range(2):
        player.restart()
        assert large_type(player) != ["DAMAGED"]
        totals += roll(player, 1)
    assert totals_logged(laptop) == totals


def test_a_file_that_a_failed_write_began_hides_no_later_roll(player, laptop):
    laptop.start("exp")
    totals = roll(player, 1)
    commit = player.flash.commit

    def fail_in_the_next_file(path, data, append):
        if path.name == "1":
            raise OSError(errno.EIO, "EIO")
        commit(path, data, append)

    player.flash.commit = fail_in_the_next_file
    with pytest.raises(OSError, match="EIO"):
        player.stored().append(record(3, bytes(4080)))
    player.flash.commit = commit
    totals += roll(player, 1)
    player.restart()
    assert totals_logged(laptop) == totals


def test_a_campaign_that_is_left_keeps_its_rolls_and_no_slots(player, laptop):
    laptop.start("exp")
    totals = roll(player, 3)
    folder = campaign_file(player, ".")
    player.menu("Campaigns", "New: Free play")
    assert sorted(path.name for path in folder.iterdir()) == ["0", "table"]
    player.menu("Campaigns", "exp")
    assert totals_logged(laptop) == totals
    laptop.read_notices()


def test_no_room_to_free_the_slots_is_no_error_until_a_roll_needs_one(player, laptop):
    laptop.start("exp")
    player.wait(2000)
    totals = roll(player, SLOTS - 4)
    capacity, player.flash.capacity = player.flash.capacity, 0
    shown = player.pixels()
    player.wait(2000)
    assert (player.stored().faults, player.pixels()) == ([], shown)
    player.press("ok")
    assert "The handheld is full" in player.screen()
    player.flash.capacity = capacity
    player.restart()
    assert totals_logged(laptop) == totals


@pytest.mark.parametrize("name", ["table", "../../settings"])
@pytest.mark.parametrize("damage", ["emptied", "cut short", "garbled", "removed"])
def test_a_sync_mends_any_other_damaged_file(player, laptop, name, damage):
    laptop.start("bastionland")
    player.hit("Bailiff", "Ada", 3)
    laptop.sync()
    totals = roll(player, 2)
    path = campaign_file(player, name)
    data = path.read_bytes()
    path.unlink()
    if damage != "removed":
        path.write_bytes({"emptied": b"", "cut short": data[:-9], "garbled": data[::-1]}[damage])
    player.restart()
    check_screen(player)
    assert totals_logged(laptop) == totals
    assert player.sheet("Ada")["hp"] == 1
    laptop.read_notices()


def test_history_that_the_table_still_rests_on_is_never_given_up(player, laptop):
    laptop.start("bastionland")
    player.wait(2000)
    player.hit("Bailiff", "Ada", 3)
    laptop.sync()
    roll(player, 100)
    laptop.sync()
    assert campaign_file(player, "1").exists()
    capacity, player.flash.capacity = player.flash.capacity, 0
    player.press("ok")
    assert "The handheld is full" in player.screen()
    player.flash.capacity = capacity
    player.restart()
    assert player.sheet("Ada")["hp"] == 1


def test_no_room_for_a_checkpoint_is_no_error(player, laptop):
    laptop.start("exp")
    player.wait(2000)
    while not campaign_file(player, "1").exists():
        roll(player, 1)
    capacity, player.flash.capacity = player.flash.capacity, 0
    player.wait(2000)
    assert (player.stored().faults, player.stored().log.full) == ([], True)
    player.menu("Campaigns", "New: Free play")
    assert "The handheld is full" in player.screen()
    player.flash.capacity = capacity


def test_an_error_is_shown_and_kept_and_play_goes_on(player, laptop):
    laptop.start("bastionland")
    player.hit("Zoé", "Bailiff", 2)
    commit = player.flash.commit

    def fail_once(*args, **options):
        player.flash.commit = commit
        raise OSError(errno.EIO, "EIO")

    player.flash.commit = fail_once
    player.enter(3)
    assert large_type(player) == ["ERROR"]
    assert player.sheet("Bailiff")["hp"] == 5
    player.restart()
    totals = roll(player, 1)
    assert totals_logged(laptop) == totals
    assert [die["face"] for die in laptop.log()[0]["dice"]] == [2, 3]
    assert laptop.log()[0]["flags"] == ["abandoned"]
    (notice,) = laptop.read_notices()
    assert "reported an error: " in notice
    assert "OSError: [Errno 5] EIO" in notice


def test_data_from_newer_firmware_is_left_as_it_is(tmp_path, laptop):
    laptop.prepare("exp")
    settings = tmp_path / "newer" / "data" / "settings"
    settings.parent.mkdir(parents=True)
    settings.write_bytes(record(1, {"format": 99}))
    newer = WatchedPlayer(tmp_path / "newer")
    newer.press("ok")
    assert large_type(newer) == ["STOPPED"]
    assert "Update the firmware" in newer.screen().replace("\n", " ")
    with pytest.raises(Refusal, match="newer firmware"):
        sync(newer, laptop.database)
    assert list(settings.parent.iterdir()) == [settings]
    assert settings.read_bytes() == record(1, {"format": 99})


def test_a_copy_of_the_flash_never_reuses_an_id(player, laptop, tmp_path):
    laptop.start("exp")
    totals = roll(player, 2)
    copy = WatchedPlayer(shutil.copytree(player.flash.folder, tmp_path / "copy"))
    totals += roll(player, 1)
    laptop.sync()
    totals += roll(copy, 3)
    laptop.sync(copy)
    assert totals_logged(laptop) == totals
