"""What a Pico W's flash holds beside the firmware, on real littlefs."""

import pytest

from dicetower.campaign.party import import_party
from dicetower.db.database import scratch_database
from dicetower.sim.cable import sync
from dicetower.sim.flash import CAPACITY
from tests.support import firmware_fixtures
from tests.support.firmware_fixtures import run_micropython
from tests.support.heavy_session import full_table, play_through
from tests.support.unix_port import Recorder, install

firmware = firmware_fixtures.open_firmware
ENTRIES = 3000
ATTACK_BYTES = 109  # The least that a hit takes in a fight.


@pytest.fixture(scope="module")
def attack(tmp_path_factory):
    """A recording that seats twenty characters, starts a fight, and ends with a hit in it."""
    recorder = Recorder(tmp_path_factory.mktemp("flash"))
    with scratch_database() as database:
        import_party(database, full_table("bastionland"), "bastionland")
        sync(recorder, database, move=True)
    recorder.menu("Party", "Table", "Initiative")
    recorder.set("Dice", "Auto")
    play_through(recorder)
    recorder.menu("Party", "Ada", "Attack")
    recorder.set("Dice", "Real")
    recorder.set("Target", "Bailiff")
    recorder.press("ok")
    recorder.enter(2)
    return "\n".join(recorder.steps)


@pytest.fixture
def log_attacks(micropython, firmware, attack, tmp_path):
    def log(free_bytes, times):
        install(micropython, firmware, tmp_path / "image")
        args = ["fill_flash.py", tmp_path / "image", free_bytes, times]
        size, *ids = run_micropython(micropython, *args, steps=attack)
        return int(size), len(set(ids))

    return log


def test_the_firmware_leaves_what_the_simulator_assumes(micropython, firmware, tmp_path):
    assert install(micropython, firmware, tmp_path / "image") >= CAPACITY


def test_three_thousand_attacks_fit_with_none_given_up(log_attacks):
    size, kept = log_attacks(CAPACITY, ENTRIES)
    assert size >= ATTACK_BYTES
    assert kept == ENTRIES


def test_a_flash_that_is_too_small_is_noticed(log_attacks):
    _, kept = log_attacks(100 * 1024, ENTRIES)
    assert 0 < kept < 100 * 1024 // ATTACK_BYTES
