"""Two starts never roll the same dice, though os.urandom is stuck and so is the clock."""

import errno

import pytest

from dicetower.sim.board import VirtualBoard
from tests.support.button_driver import Player


class PowerCut(BaseException):
    pass


@pytest.fixture
def stuck(tmp_path, monkeypatch):
    modules = VirtualBoard.modules

    def with_no_microseconds(board):
        found = modules(board)
        found["time"].ticks_us = lambda: 0
        return found

    monkeypatch.setattr(VirtualBoard, "modules", with_no_microseconds)
    return Player(tmp_path / "flash")


def evening(player):
    """Its first dice, and the start of its entries' ids."""
    player.menu("Quick roll")
    totals = []
    for _ in range(8):
        player.press("ok")
        totals += player.large_type()
    assert all(total.isdigit() for total in totals), player.screen()
    return " ".join(totals), player.interpreter.main["app"]._store.run


def all_differ(evenings):
    return all(len(set(each)) == len(evenings) for each in zip(*evenings, strict=True))


def start_failing(player, call, error):
    """Starts it, with that call of the flash failing for the settings."""
    real = getattr(player.flash, call)

    def failing(name, *args, **options):
        if "settings.new" in str(name):
            raise error
        return real(name, *args, **options)

    setattr(player.flash, call, failing)
    try:
        player.restart()
    finally:
        delattr(player.flash, call)


def test_only_the_flash_tells_these_starts_apart(stuck, tmp_path):
    twin = Player(tmp_path / "twin")
    twin.wait(12_345)
    assert evening(twin) == evening(stuck)


def test_thirty_starts_differ(stuck):
    evenings = []
    for _ in range(30):
        evenings.append(evening(stuck))
        stuck.restart()
    assert all_differ(evenings)


def test_starts_differ_when_flash_is_too_full_to_save_the_seed(stuck):
    evenings = [evening(stuck)]
    for _ in range(3):
        start_failing(stuck, "commit", OSError(errno.ENOSPC, "ENOSPC"))
        evenings.append(evening(stuck))
    for _ in range(2):
        stuck.restart()
        evenings.append(evening(stuck))
    assert all_differ(evenings)


def test_a_die_in_an_unfinished_roll_is_not_repeated_either(stuck):
    evening(stuck)
    stuck.menu("Type dice")
    stuck.type("4d1000")
    stuck.set("Dice", "Real")
    stuck.press("ok")
    for _ in range(3):
        start_failing(stuck, "commit", OSError(errno.ENOSPC, "ENOSPC"))
        stuck.enter("Roll it")
    thrown = [die[1] for die in stuck.interpreter.main["app"]._context.unfinished.dice]
    assert len(set(thrown)) == 3


@pytest.mark.parametrize("call", ["open", "commit", "rename"])
def test_starts_differ_when_the_power_is_cut_as_the_seed_is_saved(stuck, call):
    evenings = [evening(stuck)]
    for _ in range(3):
        with pytest.raises(PowerCut):
            start_failing(stuck, call, PowerCut())
        stuck.restart()
        evenings.append(evening(stuck))
    assert all_differ(evenings)


def test_starts_differ_when_the_seed_is_lost(stuck):
    evenings = []
    for lost in (False, True, False, True, True, False, False):
        evenings.append(evening(stuck))
        if lost:
            (stuck.flash.folder / "data/settings").write_bytes(b"junk")
        stuck.restart()
    assert all_differ(evenings)
