"""An ending or an initiative that is entered on two devices, one of which has gone on."""

import pytest
from offline_play import damage, in_both_orders, undo_last  # noqa: F401

from dicetower.play.actions import what_next
from shared_rules.engine.definitions import GAMES

pytestmark = pytest.mark.slow

COUNTED = ["An earlier ending or a gap has already counted this entry."]
LATE = "An initiative arrived after play had moved on. Its order is not used."


def start_fight(laptop):
    game = laptop.campaign.game
    laptop.do("initiative", **({"first": "pc"} if game in ("critical", "bastionland") else {}))


def fight(offline):
    return what_next(offline.laptop.campaign).get("fight")


def cards(offline, who):
    return [card["name"] for card in offline.sheet(who).get("statuses", ())]


@pytest.mark.parametrize(("action", "field"), [("End scene", "scene"), ("End episode", "episode")])
def test_an_ending_entered_twice_ends_one(offline, action, field):
    offline.start("critical")
    offline.a.do("Table", action)
    offline.b.do("Table", action)
    offline.b.do("Table", action)
    assert offline.meet() == []
    assert offline.shared()[field] == 3
    (second,) = (each for each in offline.laptop.log() if not each["undoable"])
    assert second["notes"] == COUNTED


@pytest.mark.parametrize(
    ("gone", "late"),
    [("end-scene", "End scene"), ("end-episode", "End episode"), ("end-episode", "End scene")],
)
def test_a_late_ending_leaves_the_next_scene_alone(offline, gone, late):
    offline.start("critical")
    laptop = offline.laptop
    laptop.do("give-status", who="Rook", status="Dazed", expires="scene")
    if late == "End scene":  # A fight's menu has no other ending.
        start_fight(laptop)
    offline.meet()
    offline.a.do("Table", late)
    laptop.do(gone)
    laptop.do("end-scene")
    laptop.do("give-status", who="Rook", status="Dazed", expires="scene")
    laptop.do("damage", who="Imre", amount="3")
    start_fight(laptop)
    table = laptop.campaign.table()
    assert offline.meet() == []
    assert offline.a.table() == table


def test_a_late_ending_still_ends_what_its_own_device_brought(offline):
    offline.start("critical")
    offline.a.do("Table", "End scene")
    damage(offline.b, "Rook", 3)
    offline.b.do("Table", "End scene")
    assert offline.meet() == []
    assert (offline.shared()["scene"], offline.sheet("Rook")["conditions"]) == (2, ["exhausted"])


def test_an_ending_that_is_on_time_ends_what_it_had_not_seen(offline):
    offline.start("critical")
    offline.laptop.do("give-status", who="Rook", status="Dazed", expires="scene")
    offline.a.do("Table", "End scene")
    assert offline.meet() == []
    assert cards(offline, "Rook") == []


def test_an_ending_that_was_undone_does_not_make_the_other_late(offline):
    offline.start("critical")
    offline.a.do("Table", "End scene")
    undo_last(offline.a)
    offline.b.do("Table", "End scene")
    assert offline.meet() == []
    assert offline.shared()["scene"] == 2


def test_a_season_started_twice_deals_its_tokens_once(offline):
    offline.start("critical")
    offline.a.do("Table", "Start season")
    offline.laptop.do("start-season")
    offline.laptop.do("check", "1,1", who="Rook", skill="combat", difficulty="2", hero="yes")
    tokens = offline.laptop.campaign.table()[""]["hero_tokens"]
    assert offline.meet() == []
    assert offline.shared()["hero_tokens"] == tokens


@pytest.mark.parametrize("game", GAMES)
def test_the_turns_and_the_end_of_a_former_fight_leave_the_next_alone(offline, game):
    offline.start(game)
    start_fight(offline.laptop)
    offline.meet()
    for _ in range(6):
        offline.a.do("Table", "End turn")
    offline.a.do("Table", "End fight")
    offline.b.do("Table", "End fight")
    offline.laptop.do("end-fight")
    start_fight(offline.laptop)
    table = offline.laptop.campaign.table()
    assert offline.meet() == []
    assert offline.a.table() == table


@pytest.mark.parametrize("game", GAMES)
def test_turns_ended_on_two_devices_end_once(offline, game):
    offline.start(game)
    start_fight(offline.laptop)
    offline.meet()
    offline.a.do("Table", "End turn")
    for _ in range(2):
        offline.b.do("Table", "End turn")
    further = dict(offline.b.table())
    assert offline.meet() == []
    assert offline.a.table() == further


def test_a_hit_from_a_former_fight_counts_but_takes_no_turn(offline):
    offline.start("bastionland")
    start_fight(offline.laptop)
    offline.meet()
    offline.a.hit("Ada", "Bailiff", 3)
    offline.laptop.do("end-fight")
    start_fight(offline.laptop)
    assert offline.meet() == []
    assert offline.sheet("Bailiff")["hp"] == 3
    assert "Ada" in fight(offline)["turn"]


@pytest.mark.parametrize("game", GAMES)
def test_a_second_initiative_does_not_wind_the_fight_back(offline, game):
    offline.start(game)
    choices = {"Side_first": "NPC"} if game == "bastionland" else {}
    offline.a.do("Table", "Initiative", **choices)
    start_fight(offline.laptop)
    for _ in range(6):
        offline.laptop.do("end-turn")
    now, order = fight(offline), dict(offline.a.table())
    assert offline.meet() == [LATE]
    assert fight(offline) == now
    assert offline.fix("Start a fight") == []
    assert offline.a.table() == order


def test_the_same_initiative_twice_is_nothing_to_settle(offline):
    offline.start("bastionland")
    for player in (offline.a, offline.b):
        player.do("Table", "Initiative", Side_first="PC")
    offline.b.do("Table", "End turn")
    assert offline.meet() == []
    assert fight(offline)["turn"] == ["Bram", "Zoé"]


def test_a_fight_is_not_won_while_a_foe_that_was_not_seen_stands(offline):
    offline.start("free")
    start_fight(offline.laptop)
    offline.meet()
    offline.laptop.do("add-foe", hp="5")
    damage(offline.a, "Goblin", 7)
    assert offline.meet() == [
        "The fight was shown as over, but both sides still stand, so it goes on."
    ]
    assert fight(offline)["round"] == 1
    assert offline.fix("End the fight") == []
    assert fight(offline) is None


@pytest.fixture
def dying(offline):
    offline.start("bastionland")
    offline.laptop.do("damage", "20", who="Ada", amount="5")
    offline.meet()
    return offline


def test_an_hour_entered_twice_kills_once(dying):
    for player in (dying.a, dying.b):
        player.do("Table", "Hour passes")
    assert dying.meet() == []
    assert dying.laptop.log()[-1]["notes"] == COUNTED


def test_a_late_hour_does_not_kill_one_who_has_recovered(dying):
    dying.a.do("Table", "Hour passes")
    for action, params in (("tend", {"who": "Ada"}), ("hour-passes", {}), ("rest", {})):
        dying.laptop.do(action, **params)
    (title,) = dying.meet()
    assert "only one showed Ada dying" in title
    assert "conditions" not in dying.sheet("Ada")


def test_an_hour_that_crosses_tending(dying):
    dying.a.do("Table", "Hour passes")
    dying.b.do("Ada", "Tend")
    assert dying.meet() == ["Two devices changed Ada's Conditions."]
    assert dying.fix("Use Conditions") == []
    assert dying.sheet("Ada")["conditions"] == ["critical_damage"]
