"""Flash as format 3 wrote it: short records, stale slots, and a write in three pieces."""

from pathlib import Path

import pytest

from shared_rules.protocol.packing import unpack
from tests.support import stored_fixtures

player, laptop = stored_fixtures.player, stored_fixtures.laptop
FIXTURE = Path(__file__).resolve().parent.parent / "fixtures" / "handheld-3"
HP = {"Ada": 2, "Zoé": 4, "Bailiff": 3}


@pytest.mark.parametrize("radio", ["", "nimble"], ids=["pico", "esp32"])
def test_what_was_in_the_slots_arrives_once_and_play_goes_on(player, laptop, radio):
    player.radio = radio
    player.restart()
    assert {name: player.sheet(name)["hp"] for name in HP} == HP
    assert player.stored().log.waiting == 23
    player.menu("Quick roll")
    player.press(*["ok"] * 20)
    player.restart()
    log = laptop.synced_log()
    played = ["attack", *["roll"] * 19, "initiative", "attack", "roll", "attack", *["roll"] * 20]
    assert [entry["action"] for entry in log] == played
    assert log[22]["total"] == 1042
    assert player.table() == laptop.campaign.table()


@pytest.mark.parametrize("earlier", ["handheld-1", "handheld-2"])
def test_a_start_marks_earlier_data_so_that_older_firmware_refuses_it(earlier, tmp_path):
    stored_fixtures.handheld(FIXTURE.with_name(earlier), tmp_path)
    for name in ("settings", "spare"):
        assert unpack((tmp_path / "data" / name).read_bytes()[4:-4])["format"] == 3
