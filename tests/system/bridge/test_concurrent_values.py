"""A typed value, a rest or a recharge that crosses a change which it had not seen."""

import sqlite3
from contextlib import closing

import pytest
from offline_play import VICTIMS, damage, in_both_orders, rename, type_in, undo_last  # noqa: F401

from dicetower.play.conflicts import open_conflicts, settle
from shared_rules.engine.definitions import GAMES
from shared_rules.errors import Refusal

ODDITY = {
    "game": "bastionland",
    "characters": [
        {
            "name": "Ada",
            "hp": 4,
            "weapons": [{"name": "Sabre", "damage": "d6"}, {"name": "Pike", "damage": "d8"}],
            "items": [{"name": "Lamp", "uses": 3, "used": 1}, {"name": "Bell", "uses": 1}],
        }
    ],
}


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_a_typed_value_that_crosses_a_hit(offline, game):
    who, field, label = VICTIMS[game]
    offline.start(game)
    start, step = offline.sheet(who).get(field, 0), 1 if game == "critical" else -1
    if game == "critical":
        offline.laptop.edit(who, health=9)
        offline.meet()
    typed = start + 3 * step
    type_in(offline.a, who, label, typed)
    damage(offline.b, who, 1)
    assert offline.meet() == [f"Two devices changed {who}'s {label}."]
    assert offline.sheet(who)[field] == offline.by_order(typed + step, typed)
    (conflict,) = offline.conflicts()
    assert f"set {label} to {typed}" in conflict.text
    assert f"{label} {start}→{start + step}" in conflict.text
    assert conflict.now == f"Now: {label} {offline.sheet(who)[field]}"
    assert offline.fix("Use") == []
    assert offline.sheet(who)[field] == offline.by_order(typed, start + step)


@pytest.mark.slow
def test_two_typed_values_unless_they_agree(offline):
    offline.start("bastionland")
    for player, pounds in ((offline.a, 7), (offline.b, 8)):
        type_in(player, "Ada", "Pounds", pounds)
        type_in(player, "Ada", "HP", 2)
    assert offline.meet() == ["Two devices changed Ada's Pounds."]
    assert offline.sheet("Ada")["pounds"] == offline.by_order(8, 7)
    assert offline.fix("Undo") == []
    assert offline.sheet("Ada")["pounds"] == offline.by_order(7, 8)


@pytest.mark.slow
def test_other_fields_and_what_was_seen_cross_nothing(offline):
    offline.start("bastionland")
    rename(offline.a, "Zoé", "Zed")
    type_in(offline.a, "Zed", "Pounds", 9)
    damage(offline.b, "Zoé", 2)
    assert offline.meet() == []
    type_in(offline.a, "Zed", "HP", 5)
    assert offline.meet() == []
    assert (offline.sheet("Zed")["hp"], offline.sheet("Zed")["pounds"]) == (5, 9)


@pytest.mark.slow
def test_a_rest_that_crosses_a_hit(offline):
    offline.start("bastionland")
    offline.laptop.edit("Zoé", hp=4)
    offline.meet()
    offline.a.do("Zoé", "Rest")
    damage(offline.b, "Zoé", 1)
    assert offline.meet() == ["Two devices changed Zoé's HP."]
    assert offline.sheet("Zoé")["hp"] == offline.by_order(5, 6)
    assert offline.fix(offline.by_order("Use HP 6", "Count both: HP 5")) == []
    assert offline.sheet("Zoé")["hp"] == offline.by_order(6, 5)


@pytest.mark.slow
def test_a_rest_on_both_sides_is_listed_only_if_a_hit_came_between(offline):
    offline.start("bastionland")
    offline.laptop.edit("Zoé", hp=4)
    offline.laptop.edit("Ada", hp=1)
    offline.meet()
    for player in (offline.a, offline.b):
        player.do("Table", "Rest")
    damage(offline.b, "Zoé", 2)  # Back to the very HP that the other rest starts from.
    assert offline.meet() == ["Two devices changed Zoé's HP."]
    assert offline.sheet("Ada")["hp"] == 4


@pytest.mark.slow
def test_a_recharge_crosses_a_use_of_that_item_alone(offline):
    offline.start("bastionland", ODDITY)
    offline.a.do("Ada", "Recharge", Item="Lamp")
    offline.b.do("Ada", "Use", Item="Bell")
    assert offline.meet() == []
    offline.laptop.do("use", who="Ada", item="Lamp")
    offline.meet()
    offline.a.do("Ada", "Recharge", Item="Lamp")
    offline.b.do("Ada", "Use", Item="Lamp")
    assert offline.meet() == ["Two devices changed Ada's Items."]


@pytest.mark.slow
def test_criticals_recharge_crosses_a_use(offline):
    offline.start("critical")
    offline.laptop.do("use", who="Imre", item="Medical Drone")
    offline.meet()
    offline.a.do("Table", "Recharge")
    offline.b.do("Imre", "Use")
    assert offline.meet() == ["Two devices changed Imre's Equipment."]
    assert offline.sheet("Imre")["equipment"][0].get("used") == offline.by_order(1, None)


def test_wielding_would_lose_a_weapon_that_was_picked_up(player, laptop):
    weapons = [{"name": "Carbine", "damage": 2}, {"name": "Knife", "damage": 1}]
    laptop.start("critical", {"game": "critical", "characters": [{"name": "Rook"}]})
    laptop.edit("Rook", weapons=weapons)
    laptop.sync()
    laptop.edit("Rook", weapons=[*weapons, {"name": "Axe", "damage": 3}])
    player.do("Rook", "Wield")
    assert laptop.synced_log()[-1]["notes"][-1] == "Two devices changed Rook's Weapons."


@pytest.mark.slow
def test_a_whole_list_that_crosses_a_new_item_can_have_both(offline):
    offline.start("bastionland", ODDITY)
    offline.laptop.do("carry", who="Ada", item="Maul", damage="d10")
    offline.a.menu("Party", "Ada", "Edit", "Weapons", "Sabre", "Remove it")
    offline.a.menu()
    assert offline.meet() == ["Two devices changed Ada's Weapons."]
    assert offline.conflicts()[0].now == "Now: Weapons Pike (damage d8)"
    assert offline.fix("Count both") == []
    assert [weapon["name"] for weapon in offline.sheet("Ada")["weapons"]] == ["Pike", "Maul"]


def test_a_use_of_an_item_that_a_typed_list_has_dropped(offline):
    offline.start("bastionland", ODDITY)
    offline.laptop.edit("Ada", items=["Rope"])
    offline.a.do("Ada", "Use", Item="Lamp")
    assert offline.meet() == ["Two devices changed Ada's Items."]


@pytest.mark.slow
def test_many_hits_across_one_typed_value_are_one_thing_to_settle(offline):
    offline.start("exp")
    offline.laptop.edit("Tansy", hps=30)
    for _ in range(4):
        damage(offline.a, "Tansy", 1)
    offline.meet()
    (conflict,) = offline.conflicts()
    assert conflict.sides[-1].endswith("and 3 more entries")
    assert [fix.label for fix in conflict.cures] == ["Use HPS 30"]
    settle(offline.laptop.campaign, conflict.id)
    assert offline.meet() == []
    with pytest.raises(Refusal, match="no open conflict"):
        settle(offline.laptop.campaign, conflict.id)


@pytest.mark.slow
@pytest.mark.parametrize("side", ["a", "b"])
@pytest.mark.parametrize("met", [False, True], ids=["apart", "after meeting"])
def test_it_goes_when_either_side_is_undone(offline, side, met):
    offline.start("free")
    type_in(offline.a, "Wren", "HP", 20)
    damage(offline.b, "Wren", 1)
    if met:
        assert len(offline.meet()) == 1
        wanted = "edit" if side == "a" else "damage"
        offline.laptop.campaign.undo(
            *(x["id"] for x in offline.laptop.log() if x["action"] == wanted)
        )
    else:
        undo_last(getattr(offline, side))
    assert offline.meet() == []
    assert offline.sheet("Wren")["hp"] == (23 if side == "a" else 20)


@pytest.mark.slow
def test_an_undo_that_crosses_a_typed_value(offline):
    offline.start("free")
    damage(offline.a, "Wren", 4)
    offline.meet()
    undo_last(offline.a)
    type_in(offline.b, "Wren", "HP", 18)
    assert offline.meet() == ["Two devices changed Wren's HP."]
    assert offline.sheet("Wren")["hp"] == 18
    assert offline.fix("Use HP 24") == []


@pytest.mark.slow
@pytest.mark.parametrize("changed", [False, True])
def test_a_typed_value_that_comes_again_after_a_restore(player, laptop, changed):
    laptop.start("free")
    with closing(sqlite3.connect(":memory:")) as backup:
        laptop.database.sql.backup(backup)
        for amount in (1, 2, 3):
            damage(player, "Osgood", amount)
            laptop.sync()
        type_in(player, "Wren", "HP", 20)
        laptop.sync()
        backup.backup(laptop.database.sql)
    laptop.do("damage", who="Wren" if changed else "Goblin", amount="1")
    laptop.sync(move=True)
    assert player.table() == laptop.campaign.table()
    assert (player.sheet("Wren")["hp"], player.sheet("Osgood")["hp"]) == (20, 11)
    found = [conflict.title for conflict in open_conflicts(laptop.campaign)]
    assert found == ["Two devices changed Wren's HP."] * changed
    assert [each.split("changes on it:\n")[1] for each in laptop.read_notices()] == (
        [] if changed else ["Goblin: HP 7→6"]
    )
