"""An ending or an initiative that is entered on two devices, one of which has gone on."""

import pytest
from apart import damage, in_both_orders, undo_last  # noqa: F401

from dicetower.play.actions import what_next
from shared_rules.engine.definitions import GAMES

pytestmark = pytest.mark.slow

COUNTED = ["An earlier ending or a gap has already counted this entry."]
LATE = "An initiative arrived after play had moved on. Its order is not used."


def start_fight(laptop):
    game = laptop.campaign.game
    laptop.do("initiative", **({"first": "pc"} if game in ("critical", "bastionland") else {}))


def fight(apart):
    return what_next(apart.laptop.campaign).get("fight")


def cards(apart, who):
    return [card["name"] for card in apart.sheet(who).get("statuses", ())]


@pytest.mark.parametrize(("action", "field"), [("End scene", "scene"), ("End episode", "episode")])
def test_an_ending_entered_twice_ends_one(apart, action, field):
    apart.start("critical")
    apart.a.do("Table", action)
    apart.b.do("Table", action)
    apart.b.do("Table", action)
    assert apart.meet() == []
    assert apart.shared()[field] == 3
    (second,) = (each for each in apart.laptop.log() if not each["undoable"])
    assert second["notes"] == COUNTED


@pytest.mark.parametrize(
    ("gone", "late"),
    [("end-scene", "End scene"), ("end-episode", "End episode"), ("end-episode", "End scene")],
)
def test_a_late_ending_leaves_the_next_scene_alone(apart, gone, late):
    apart.start("critical")
    laptop = apart.laptop
    laptop.do("give-status", who="Rook", status="Dazed", expires="scene")
    if late == "End scene":  # A fight's menu has no other ending.
        start_fight(laptop)
    apart.meet()
    apart.a.do("Table", late)
    laptop.do(gone)
    laptop.do("end-scene")
    laptop.do("give-status", who="Rook", status="Dazed", expires="scene")
    laptop.do("damage", who="Imre", amount="3")
    start_fight(laptop)
    table = laptop.campaign.table()
    assert apart.meet() == []
    assert apart.a.table() == table


def test_a_late_ending_still_ends_what_its_own_device_brought(apart):
    apart.start("critical")
    apart.a.do("Table", "End scene")
    damage(apart.b, "Rook", 3)
    apart.b.do("Table", "End scene")
    assert apart.meet() == []
    assert (apart.shared()["scene"], apart.sheet("Rook")["conditions"]) == (2, ["exhausted"])


def test_an_ending_that_is_on_time_ends_what_it_had_not_seen(apart):
    apart.start("critical")
    apart.laptop.do("give-status", who="Rook", status="Dazed", expires="scene")
    apart.a.do("Table", "End scene")
    assert apart.meet() == []
    assert cards(apart, "Rook") == []


def test_an_ending_that_was_undone_does_not_make_the_other_late(apart):
    apart.start("critical")
    apart.a.do("Table", "End scene")
    undo_last(apart.a)
    apart.b.do("Table", "End scene")
    assert apart.meet() == []
    assert apart.shared()["scene"] == 2


def test_a_season_started_twice_deals_its_tokens_once(apart):
    apart.start("critical")
    apart.a.do("Table", "Start season")
    apart.laptop.do("start-season")
    apart.laptop.do("check", "1,1", who="Rook", skill="combat", difficulty="2", hero="yes")
    tokens = apart.laptop.campaign.table()[""]["hero_tokens"]
    assert apart.meet() == []
    assert apart.shared()["hero_tokens"] == tokens


@pytest.mark.parametrize("game", GAMES)
def test_the_turns_and_the_end_of_a_former_fight_leave_the_next_alone(apart, game):
    apart.start(game)
    start_fight(apart.laptop)
    apart.meet()
    for _ in range(6):
        apart.a.do("Table", "End turn")
    apart.a.do("Table", "End fight")
    apart.b.do("Table", "End fight")
    apart.laptop.do("end-fight")
    start_fight(apart.laptop)
    table = apart.laptop.campaign.table()
    assert apart.meet() == []
    assert apart.a.table() == table


@pytest.mark.parametrize("game", GAMES)
def test_turns_ended_on_two_devices_end_once(apart, game):
    apart.start(game)
    start_fight(apart.laptop)
    apart.meet()
    apart.a.do("Table", "End turn")
    for _ in range(2):
        apart.b.do("Table", "End turn")
    further = dict(apart.b.table())
    assert apart.meet() == []
    assert apart.a.table() == further


def test_a_hit_from_a_former_fight_counts_but_takes_no_turn(apart):
    apart.start("bastionland")
    start_fight(apart.laptop)
    apart.meet()
    apart.a.hit("Ada", "Bailiff", 3)
    apart.laptop.do("end-fight")
    start_fight(apart.laptop)
    assert apart.meet() == []
    assert apart.sheet("Bailiff")["hp"] == 3
    assert "Ada" in fight(apart)["turn"]


@pytest.mark.parametrize("game", GAMES)
def test_a_second_initiative_does_not_wind_the_fight_back(apart, game):
    apart.start(game)
    choices = {"Side_first": "NPC"} if game == "bastionland" else {}
    apart.a.do("Table", "Initiative", **choices)
    start_fight(apart.laptop)
    for _ in range(6):
        apart.laptop.do("end-turn")
    now, order = fight(apart), dict(apart.a.table())
    assert apart.meet() == [LATE]
    assert fight(apart) == now
    assert apart.cure("Start a fight") == []
    assert apart.a.table() == order


def test_the_same_initiative_twice_is_nothing_to_settle(apart):
    apart.start("bastionland")
    for player in (apart.a, apart.b):
        player.do("Table", "Initiative", Side_first="PC")
    apart.b.do("Table", "End turn")
    assert apart.meet() == []
    assert fight(apart)["turn"] == ["Bram", "Zoé"]


def test_a_fight_is_not_won_while_a_foe_that_was_not_seen_stands(apart):
    apart.start("free")
    start_fight(apart.laptop)
    apart.meet()
    apart.laptop.do("add-foe", hp="5")
    damage(apart.a, "Goblin", 7)
    assert apart.meet() == [
        "The fight was shown as over, but both sides still stand, so it goes on."
    ]
    assert fight(apart)["round"] == 1
    assert apart.cure("End the fight") == []
    assert fight(apart) is None


@pytest.fixture
def dying(apart):
    apart.start("bastionland")
    apart.laptop.do("damage", "20", who="Ada", amount="5")
    apart.meet()
    return apart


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
    assert dying.cure("Use Conditions") == []
    assert dying.sheet("Ada")["conditions"] == ["critical_damage"]
