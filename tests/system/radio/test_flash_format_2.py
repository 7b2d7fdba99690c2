"""A shared handheld with a gap, and its laptop, as format 2 wrote them."""

import shutil

import pytest
from radio_support import with_radio

from dicetower.bridge import ports, registry
from dicetower.campaign import catalog
from dicetower.campaign.party import export_party
from dicetower.db import integrity
from dicetower.play.conflicts import open_conflicts
from dicetower.sim import radio_link
from tests.support import stored_fixtures
from tests.support.paths import FIXTURES

laptop = stored_fixtures.laptop
FIXTURE = FIXTURES / "handheld-2"
HP = {"Ada": 1, "Zoé": 0, "Bailiff": 3, "Mock Heron": 3, "Foe 1": 2, "Foe 2": 4}


@pytest.fixture
def player(tmp_path):
    shutil.copytree(FIXTURE / "data", tmp_path / "flash" / "data")
    return with_radio(tmp_path / "flash")


def test_the_handheld_has_its_identity_party_and_gap(player):
    held = player.stored()
    assert (held.name(), held.role(), held.identity["code"]) == ("Middle", "shared", "uulr")
    assert (held.log.waiting, held.log.given_up) == (532, 179)
    assert {name: player.sheet(name)["hp"] for name in HP} == HP


def test_the_laptop_has_its_log_conflicts_handhelds_and_ports(laptop):
    database = laptop.database
    assert [each.position() for each in catalog.campaigns(database)] == [3, 376]
    assert not integrity.examine(database.sql)
    assert [each.text.split(".")[0] for each in open_conflicts(laptop.campaign)] == [
        "A gap's net effect met other changes to Ada",
        "Zoé owes a STR save against 5",
        "There were two of Foe 1: the later is Foe 2",
    ]
    assert [(x.name, x.role) for x in registry.everyone(database)] == [("Middle", "shared")]
    assert list(ports.remembered(database)) == ["/dev/ttyUSB0"]


def test_their_key_still_opens_the_radio_and_what_was_waiting_arrives_once(player, laptop):
    radio_link.sync(player, laptop.database, 247)
    arrived = [each.entry for each in laptop.campaign.log(376)]
    assert sum(each.result["count"] if each.action == "gap" else 1 for each in arrived) == 532
    assert {x["name"]: x["hp"] for x in export_party(laptop.campaign)["characters"]} == HP
    assert player.table() == laptop.campaign.table()
