"""A handheld by itself: campaigns of its own, and rolls with no sheet."""

import json

import pytest

from dicetower.bridge.sync_session import NeedsConsent, SyncSession
from dicetower.campaign import catalog
from dicetower.campaign.party import export_party, import_party
from dicetower.db.database import scratch_database
from dicetower.sim.cable import Cable, sync
from tests.support.simulated_pair import account

NEW = {"critical": "Critical", "bastionland": "Bastionland", "exp": "EXP", "free": "Free play"}


def start(player, game):
    player.menu("Campaigns", "New: " + NEW[game])


@pytest.mark.parametrize("game", NEW)
def test_a_campaign_from_nothing_reaches_an_empty_laptop_whole(player, laptop, game):
    player.press("ok")
    start(player, game)
    player.press("ok")
    assert player.selected() == "Create"
    player.set_up("Table", "Create")
    player.set("Name", "Type…")
    player.press("ok")
    player.type("Pip")
    player.press("ok")
    player.do("Table", "Add foe", How_many=2)
    player.restart()
    assert laptop.sync().adopted == [laptop.campaign.name]
    log = [logged.entry.action for logged in laptop.campaign.log()]
    assert log == ["roll", "import", "create", "add-foe"]
    party = export_party(laptop.campaign)
    assert [sheet["side"] for sheet in party["characters"]] == ["pc", "npc", "npc"]
    assert (party["game"], party["characters"][0]["name"]) == (game, "Pip")
    assert player.table() == laptop.campaign.table()
    assert export_party(import_party(laptop.database, json.loads(json.dumps(party)), "B")) == party


def test_its_own_campaign_does_not_displace_the_laptops_nor_go_to_a_second_one(player, laptop):
    laptop.prepare("exp")
    start(player, "free")
    laptop.sync()
    assert [each.name for each in catalog.campaigns(laptop.database)] == ["exp", "Free play"]
    assert laptop.campaign.game == "exp"
    with scratch_database() as other:
        import_party(other, {"game": "exp", "characters": []}, "Other")
        with pytest.raises(NeedsConsent):
            sync(player, other)


def test_it_changes_campaign_by_itself_and_each_keeps_its_own_rolls(player, laptop):
    laptop.start("bastionland")
    debtors = laptop.campaign
    laptop.start("critical")
    player.menu("Campaigns", "bastionland")
    player.hit("Bailiff", "Ada", 3)
    player.menu("Campaigns", "critical")
    player.begin("Rook", "Check")
    player.enter(1)
    player.menu("Campaigns")
    assert player.text()[1:3] == ["bastionland  ▲1", "[critical  ▲1]"]
    assert [entry["action"] for entry in laptop.synced_log()] == ["check"]
    player.pick("bastionland")
    player.restart()
    assert player.sheet("Ada")["hp"] == 1
    laptop.sync()
    assert player.table() == debtors.table()


def test_a_connected_laptop_is_told_that_the_campaign_has_changed(player, laptop):
    laptop.start("bastionland")
    laptop.prepare("exp")
    session = SyncSession(Cable(player).wire(), laptop.database)
    session.sync(move=True)
    player.menu("Campaigns", "bastionland")
    player.hit("Bailiff", "Ada", 3)
    assert session.sync().position() == 2
    assert laptop.log() == []


@pytest.mark.parametrize(
    ("game", "action", "choices", "dice", "told"),
    [
        ("critical", "Check", {"Difficulty": 3, "Bonus": 2}, [1], "= 3 vs 3"),
        ("bastionland", "Save", {"Score": 12}, [12], "SUCCESS"),
        ("exp", "Task", {"Bonus": 5}, [4, 5], "= 50 vs 50"),
        ("exp", "Attribute", {"Bonus": 9}, [9], "= 18 vs 18"),
    ],
)
def test_a_roll_needs_no_sheet(player, game, action, choices, dice, told):
    start(player, game)
    player.begin("Table", action, **choices)
    player.enter(*dice)
    assert told in account(player)


def test_with_no_laptop_an_undo_that_would_wait_for_one_is_refused(player):
    start(player, "free")
    player.do("Table", "Add foe")
    player.do("Foe 1", "Damage")
    player.menu("History")
    player.press("down", "ok", "ok", "ok")
    player.press("ok")
    assert "Undo those first" in player.screen().replace("\n", " ")


def test_a_full_handheld_says_why_it_starts_no_campaign(player, laptop):
    laptop.start("exp")
    player.menu("Campaigns")
    player.flash.capacity, player.stored().log.full = 0, True
    player.pick("New: Free play")
    assert "is full" in player.screen()
