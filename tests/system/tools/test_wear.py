"""The counts of tools/bench/wear.py, over a shorter evening."""

import pytest

from bench import wear
from bench.wear_recording import WearRecording
from tests.support import firmware_fixtures
from tests.support.ordinary_play import GAMES

pytestmark = pytest.mark.slow

firmware = firmware_fixtures.firmware


@pytest.fixture(scope="module")
def evening(tmp_path_factory):
    return WearRecording(
        tmp_path_factory.mktemp("flash"), "bastionland", 3, synced=True, real_every=2
    )


@pytest.mark.parametrize("program_bytes", wear.PROGRAM_SIZES)
def test_a_roll_costs_a_third_of_an_erase_and_seldom_waits_for_one(
    micropython, firmware, evening, tmp_path, program_bytes
):
    worn = wear.wear(micropython, firmware, tmp_path / "image", evening, program_bytes)
    assert 0.1 < worn.erases <= wear.MOST_ERASES
    assert 0 < sum(map(bool, worn.waits)) < len(worn.waits) / 5


@pytest.mark.parametrize("game", GAMES)
def test_an_ordinary_attack_fits_its_bytes(tmp_path, game):
    hits = WearRecording(tmp_path, game, 2, synced=True, real_every=2).hits
    assert len(hits) >= 5
    assert (line := wear.attack_line(game, hits)).met, line
