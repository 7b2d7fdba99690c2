"""Handhelds that were wiped or copied, or that come from elsewhere, and restored laptops."""

import pytest
from several_handhelds import CutBefore, back_up, clone, give, quick_rolls, wipe

from dicetower.bridge import registry
from dicetower.bridge.sync_session import NeedsConsent, SyncSession
from dicetower.campaign import catalog
from dicetower.campaign.party import export_party
from dicetower.db.database import scratch_database
from dicetower.sim.cable import Cable
from shared_rules.errors import Refusal
from tests.support.simulated_pair import Laptop, WatchedPlayer


@pytest.fixture
def second(tmp_path):
    return WatchedPlayer(tmp_path / "second", chip=b"second")


@pytest.fixture
def other_laptop(player):
    with scratch_database() as database:
        yield Laptop(database, player)


def adopt(laptop, player):
    return SyncSession(Cable(player).wire(), laptop.database).sync(adopt=True)


def names(laptop):
    return [each.name for each in registry.everyone(laptop.database)]


def test_a_wiped_handheld_gets_its_name_and_the_party_back(player, laptop):
    laptop.start("bastionland")
    give(laptop, player, name="Otter", code="up,up,down,down")
    player.hit("Bailiff", "Ada", 3)
    laptop.sync()
    wipe(player)
    ids = quick_rolls(player, 2)
    assert [entry["id"] for entry in laptop.synced_log()[1:]] == ids
    assert player.sheet("Ada")["hp"] == 1
    assert (player.stored().name(), player.stored().role()) == ("Otter", "shared")
    assert names(laptop) == ["Otter"]


@pytest.mark.slow
def test_a_clone_is_another_handheld_and_what_they_share_counts_once(player, laptop, tmp_path):
    laptop.start("bastionland")
    give(laptop, player, name="Otter")
    laptop.sync()
    player.hit("Bailiff", "Ada", 1)
    copy = clone(player, tmp_path / "copy")
    copy.hit("Bailiff", "Ada", 1)
    for each in (player, copy, player):
        laptop.sync(each)
    assert [entry["origin"] for entry in laptop.log()] == ["Otter", "Otter 2"]
    assert copy.stored().author.device != player.stored().author.device
    assert player.sheet("Ada")["hp"] == copy.sheet("Ada")["hp"] == 2


def test_a_name_given_on_the_handheld_reaches_the_laptop_mid_conversation(player, laptop):
    laptop.start("exp")
    session = SyncSession(Cable(player).wire(), laptop.database)
    session.sync()
    player.stored().assign({"name": "Heron"})
    quick_rolls(player, 1)
    session.sync()
    assert (names(laptop), laptop.log()[0]["origin"]) == (["Heron"], "Heron")


def test_a_restored_laptop_gets_back_its_own_entries_and_everyone_elses(player, second, laptop):
    laptop.start("bastionland")
    laptop.sync(second)
    restore = back_up(laptop.database)
    second.hit("Bailiff", "Ada", 2)
    laptop.sync(second)
    laptop.edit("Zoé", pounds=40)
    mistake = laptop.do("damage", who="Zoé", amount="2")
    laptop.campaign.undo(mistake.entry.id)
    laptop.sync()
    player.hit("Bailiff", "Ada", 2)
    was = {(x["id"], x["origin"], x["undone"]) for x in laptop.synced_log()}
    table = laptop.campaign.table()
    restore()
    with pytest.raises(NeedsConsent, match="restoring a backup"):
        laptop.sync()
    assert (player.table(), laptop.log()) == (table, [])
    laptop.sync(move=True)
    assert {(x["id"], x["origin"], x["undone"]) for x in laptop.synced_log()} == was
    laptop.sync(second, move=True)
    assert laptop.campaign.table() == second.table() == table


def test_an_undo_that_comes_back_before_its_entry_still_takes_it_back(player, second, laptop):
    laptop.start("bastionland")
    laptop.sync(second)
    restore = back_up(laptop.database)
    second.hit("Bailiff", "Ada", 3)
    laptop.sync(second)
    hit = laptop.log()[0]["id"]
    quick_rolls(second, 70)  # So many that the other handheld never hears of the hit.
    laptop.sync(second)
    laptop.campaign.undo(hit)
    laptop.sync()
    restore()
    laptop.sync(move=True)
    assert laptop.campaign.find(hit) is None
    laptop.sync(second, move=True)
    assert laptop.campaign.find(hit).undone
    assert second.sheet("Ada")["hp"] == 4
    assert laptop.read_notices()[0].endswith("Ada: HP 1→4")


def test_a_party_from_another_laptop_can_become_a_campaign_here(player, laptop, other_laptop):
    other_laptop.start("bastionland")
    player.hit("Bailiff", "Ada", 3)
    mine = laptop.prepare("exp")
    with pytest.raises(NeedsConsent, match="does not have"):
        laptop.sync()
    campaign = adopt(laptop, player)
    assert (laptop.campaign.id, mine.position()) == (mine.id, 1)
    assert player.table() == campaign.table()
    ids = quick_rolls(player, 1)
    laptop.sync()
    assert [each.entry.id for each in campaign.log(1)] == ids
    with pytest.raises(NeedsConsent):
        other_laptop.sync()
    assert [entry["action"] for entry in other_laptop.log()] == ["attack"]
    assert export_party(other_laptop.campaign) == export_party(campaign)


def test_a_restored_laptop_can_keep_both_parties(player, laptop):
    laptop.start("bastionland")
    restore = back_up(laptop.database)
    player.hit("Bailiff", "Ada", 3)
    laptop.sync()
    restore()
    adopt(laptop, player)
    parties = [export_party(each) for each in catalog.campaigns(laptop.database)]
    assert [party["characters"][0]["hp"] for party in parties] == [4, 1]


def test_a_roll_made_while_the_party_is_read_is_in_the_copy(player, laptop, other_laptop):
    other_laptop.start("bastionland")
    wire = CutBefore(player, "open", lambda: player.hit("Bailiff", "Ada", 3))
    campaign = SyncSession(wire, laptop.database).sync(adopt=True)
    assert len(catalog.campaigns(laptop.database)) == 1
    assert export_party(campaign)["characters"][0]["hp"] == 1


def test_no_copy_is_left_if_the_handheld_cannot_go_along(player, laptop, other_laptop):
    other_laptop.start("bastionland")
    player.hit("Zoé", "Bailiff", 2)
    with pytest.raises(Refusal, match="a roll is being played"):
        adopt(laptop, player)
    assert catalog.campaigns(laptop.database) == []


def test_entries_reach_their_own_campaign_while_another_is_open(player, laptop):
    laptop.start("bastionland")
    first = laptop.campaign
    laptop.start("exp")
    player.menu("Campaigns", "bastionland")
    player.hit("Bailiff", "Ada", 3)
    player.menu("Campaigns", "exp")
    ids = quick_rolls(player, 2)
    screen = player.text()[1:]
    catalog.use(first)
    laptop.edit("Zoé", pounds=40)
    laptop.sync()
    assert player.text()[1:] == screen
    assert [entry["action"] for entry in laptop.log()] == ["edit", "attack"]
    assert [each.entry.id for each in catalog.by_name(laptop.database, "exp").log(1)] == ids
    assert registry.everyone(laptop.database)[0].waiting == 0
    player.restart()
    player.menu("Campaigns")
    assert "▲" not in player.screen()
    player.pick("bastionland")
    assert player.table() == first.table()
