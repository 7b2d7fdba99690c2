"""A database that format 1 wrote opens whole, and can be played on."""

from hashlib import sha256

import pytest
from storage_support import format_1

from dicetower.campaign import catalog
from dicetower.campaign.entry_json import Reporter
from dicetower.campaign.party import export_party
from dicetower.db import handheld_notices
from dicetower.db.database import open_database
from dicetower.play.actions import play_action
from shared_rules.state.changes import apply

VERDICTS = {
    "Night Shift": ["Started", "Success", "Critical failure"],
    "Débts": ["Started", "2 damage", "2 damage", "Routed", "Undone", "Failure", "Edited"],
    "Salvage": ["Started", "Weird good", "12"],
}


@pytest.fixture
def database(tmp_path):
    format_1(tmp_path)
    with open_database(tmp_path) as database:
        yield database


def health(campaign):
    return [(sheet["hp"], sheet["str"]) for sheet in export_party(campaign)["characters"]]


def test_every_campaign_entry_and_notice_is_there(database):
    verdicts = {
        campaign.name: [Reporter(campaign).report(each)["verdict"] for each in campaign.log()]
        for campaign in catalog.campaigns(database)
    }
    assert verdicts == VERDICTS
    assert [notice.detail for notice in handheld_notices.open_notices(database)] == ["MemoryError"]
    current = catalog.current(database)
    assert health(current) == [(0, 8), (2, 4), (6, 10), (2, 6), (2, 10)]
    late = Reporter(current).report(list(current.log())[2])
    assert (late["origin"], late["notes"][-1]) == ("Handy", "Zoé owes a STR save against 8.")


@pytest.mark.parametrize("name", VERDICTS)
def test_the_entries_still_mean_what_they_meant(database, name):
    campaign, table, link = catalog.by_name(database, name), {}, b""
    for logged in campaign.log():
        link = sha256(link + logged.body).digest()[:8]
        assert (logged.entry.pack(), campaign.hash_at(logged.position)) == (logged.body, link)
        assert logged.undone or apply(table, logged.entry.changes) == []
    assert table == campaign.table()


def test_play_goes_on(database):
    campaign = catalog.current(database)
    campaign.undo(list(campaign.log())[1].entry.id)
    logged = play_action(campaign, "attack", {"who": "Mob", "target": "Zoé"}, "1,1")
    assert (logged.position, logged.entry.result["outcome"]) == (9, "scar")
    assert health(campaign)[0] == (0, 9)


def test_its_undos_are_indexed(database):
    campaign = catalog.current(database)
    undos = {each.position: campaign.undo_of(each.entry.id) for each in campaign.log()}
    assert {position: undo.position for position, undo in undos.items() if undo} == {4: 5}
