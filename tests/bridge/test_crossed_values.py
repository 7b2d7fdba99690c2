"""A typed value, a rest or a recharge that crosses a change which it had not seen."""

import sqlite3
from contextlib import closing

import pytest
from apart import VICTIMS, damage, in_both_orders, rename, type_in, undo_last  # noqa: F401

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
def test_a_typed_value_that_crosses_a_hit(apart, game):
    who, field, label = VICTIMS[game]
    apart.start(game)
    start, step = apart.sheet(who).get(field, 0), 1 if game == "critical" else -1
    if game == "critical":
        apart.laptop.edit(who, health=9)
        apart.meet()
    typed = start + 3 * step
    type_in(apart.a, who, label, typed)
    damage(apart.b, who, 1)
    assert apart.meet() == [f"Two devices changed {who}'s {label}."]
    assert apart.sheet(who)[field] == apart.by_order(typed + step, typed)
    (conflict,) = apart.conflicts()
    assert f"set {label} to {typed}" in conflict.text
    assert f"{label} {start}→{start + step}" in conflict.text
    assert conflict.now == f"Now: {label} {apart.sheet(who)[field]}"
    assert apart.cure("Use") == []
    assert apart.sheet(who)[field] == apart.by_order(typed, start + step)


@pytest.mark.slow
def test_two_typed_values_unless_they_agree(apart):
    apart.start("bastionland")
    for player, pounds in ((apart.a, 7), (apart.b, 8)):
        type_in(player, "Ada", "Pounds", pounds)
        type_in(player, "Ada", "HP", 2)
    assert apart.meet() == ["Two devices changed Ada's Pounds."]
    assert apart.sheet("Ada")["pounds"] == apart.by_order(8, 7)
    assert apart.cure("Undo") == []
    assert apart.sheet("Ada")["pounds"] == apart.by_order(7, 8)


@pytest.mark.slow
def test_other_fields_and_what_was_seen_cross_nothing(apart):
    apart.start("bastionland")
    rename(apart.a, "Zoé", "Zed")
    type_in(apart.a, "Zed", "Pounds", 9)
    damage(apart.b, "Zoé", 2)
    assert apart.meet() == []
    type_in(apart.a, "Zed", "HP", 5)
    assert apart.meet() == []
    assert (apart.sheet("Zed")["hp"], apart.sheet("Zed")["pounds"]) == (5, 9)


@pytest.mark.slow
def test_a_rest_that_crosses_a_hit(apart):
    apart.start("bastionland")
    apart.laptop.edit("Zoé", hp=4)
    apart.meet()
    apart.a.do("Zoé", "Rest")
    damage(apart.b, "Zoé", 1)
    assert apart.meet() == ["Two devices changed Zoé's HP."]
    assert apart.sheet("Zoé")["hp"] == apart.by_order(5, 6)
    assert apart.cure(apart.by_order("Use HP 6", "Count both: HP 5")) == []
    assert apart.sheet("Zoé")["hp"] == apart.by_order(6, 5)


@pytest.mark.slow
def test_a_rest_on_both_sides_is_listed_only_if_a_hit_came_between(apart):
    apart.start("bastionland")
    apart.laptop.edit("Zoé", hp=4)
    apart.laptop.edit("Ada", hp=1)
    apart.meet()
    for player in (apart.a, apart.b):
        player.do("Table", "Rest")
    damage(apart.b, "Zoé", 2)  # Back to the very HP that the other rest starts from.
    assert apart.meet() == ["Two devices changed Zoé's HP."]
    assert apart.sheet("Ada")["hp"] == 4


@pytest.mark.slow
def test_a_recharge_crosses_a_use_of_that_item_alone(apart):
    apart.start("bastionland", ODDITY)
    apart.a.do("Ada", "Recharge", Item="Lamp")
    apart.b.do("Ada", "Use", Item="Bell")
    assert apart.meet() == []
    apart.laptop.do("use", who="Ada", item="Lamp")
    apart.meet()
    apart.a.do("Ada", "Recharge", Item="Lamp")
    apart.b.do("Ada", "Use", Item="Lamp")
    assert apart.meet() == ["Two devices changed Ada's Items."]


@pytest.mark.slow
def test_criticals_recharge_crosses_a_use(apart):
    apart.start("critical")
    apart.laptop.do("use", who="Imre", item="Medical Drone")
    apart.meet()
    apart.a.do("Table", "Recharge")
    apart.b.do("Imre", "Use")
    assert apart.meet() == ["Two devices changed Imre's Equipment."]
    assert apart.sheet("Imre")["equipment"][0].get("used") == apart.by_order(1, None)


def test_wielding_would_lose_a_weapon_that_was_picked_up(player, laptop):
    weapons = [{"name": "Carbine", "damage": 2}, {"name": "Knife", "damage": 1}]
    laptop.start("critical", {"game": "critical", "characters": [{"name": "Rook"}]})
    laptop.edit("Rook", weapons=weapons)
    laptop.sync()
    laptop.edit("Rook", weapons=[*weapons, {"name": "Axe", "damage": 3}])
    player.do("Rook", "Wield")
    assert laptop.synced_log()[-1]["notes"][-1] == "Two devices changed Rook's Weapons."


@pytest.mark.slow
def test_a_whole_list_that_crosses_a_new_item_can_have_both(apart):
    apart.start("bastionland", ODDITY)
    apart.laptop.do("carry", who="Ada", item="Maul", damage="d10")
    apart.a.menu("Party", "Ada", "Edit", "Weapons", "Sabre", "Remove it")
    apart.a.menu()
    assert apart.meet() == ["Two devices changed Ada's Weapons."]
    assert apart.conflicts()[0].now == "Now: Weapons Pike (damage d8)"
    assert apart.cure("Count both") == []
    assert [weapon["name"] for weapon in apart.sheet("Ada")["weapons"]] == ["Pike", "Maul"]


def test_a_use_of_an_item_that_a_typed_list_has_dropped(apart):
    apart.start("bastionland", ODDITY)
    apart.laptop.edit("Ada", items=["Rope"])
    apart.a.do("Ada", "Use", Item="Lamp")
    assert apart.meet() == ["Two devices changed Ada's Items."]


@pytest.mark.slow
def test_many_hits_across_one_typed_value_are_one_thing_to_settle(apart):
    apart.start("exp")
    apart.laptop.edit("Tansy", hps=30)
    for _ in range(4):
        damage(apart.a, "Tansy", 1)
    apart.meet()
    (conflict,) = apart.conflicts()
    assert conflict.sides[-1].endswith("and 3 more entries")
    assert [cure.label for cure in conflict.cures] == ["Use HPS 30"]
    settle(apart.laptop.campaign, conflict.id)
    assert apart.meet() == []
    with pytest.raises(Refusal, match="no open conflict"):
        settle(apart.laptop.campaign, conflict.id)


@pytest.mark.slow
@pytest.mark.parametrize("side", ["a", "b"])
@pytest.mark.parametrize("met", [False, True], ids=["apart", "after meeting"])
def test_it_goes_when_either_side_is_undone(apart, side, met):
    apart.start("free")
    type_in(apart.a, "Wren", "HP", 20)
    damage(apart.b, "Wren", 1)
    if met:
        assert len(apart.meet()) == 1
        wanted = "edit" if side == "a" else "damage"
        apart.laptop.campaign.undo(*(x["id"] for x in apart.laptop.log() if x["action"] == wanted))
    else:
        undo_last(getattr(apart, side))
    assert apart.meet() == []
    assert apart.sheet("Wren")["hp"] == (23 if side == "a" else 20)


@pytest.mark.slow
def test_an_undo_that_crosses_a_typed_value(apart):
    apart.start("free")
    damage(apart.a, "Wren", 4)
    apart.meet()
    undo_last(apart.a)
    type_in(apart.b, "Wren", "HP", 18)
    assert apart.meet() == ["Two devices changed Wren's HP."]
    assert apart.sheet("Wren")["hp"] == 18
    assert apart.cure("Use HP 24") == []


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
