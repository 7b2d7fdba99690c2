"""Characters who were made twice, renamed or removed while devices were apart."""

import pytest
from offline_play import VICTIMS, damage, in_both_orders, rename, undo_last  # noqa: F401

from dicetower.campaign.party import export_party, import_party
from shared_rules.engine.definitions import GAMES
from shared_rules.errors import Refusal
from shared_rules.state.sheets import seated

pytestmark = pytest.mark.slow


def names(offline):
    """Everyone, from an export that can be imported again."""
    campaign = offline.laptop.campaign
    table, party = campaign.table(), export_party(campaign)
    assert len({table[each]["seat"] for each in seated(table)}) == len(party["characters"])
    with offline.laptop.database.writing():
        assert export_party(import_party(campaign.database, party, "Copy")) == party
        campaign.database.sql.rollback()
    return [each["name"] for each in party["characters"]]


@pytest.mark.parametrize("game", GAMES)
def test_a_foe_made_on_both_sides(offline, game):
    offline.start(game)
    offline.a.do("Table", "Add foe")
    offline.b.do("Table", "Add foe")
    assert offline.meet() == ["There were two of Foe 1: the later is Foe 2."]
    assert names(offline)[-2:] == ["Foe 1", "Foe 2"]
    assert offline.laptop.log()[-1]["notes"] == ["There were two of Foe 1: the later is Foe 2."]
    (conflict,) = offline.conflicts()
    assert conflict.sides == [f"{each['origin']}: Foe 1, Joined" for each in offline.laptop.log()]
    assert offline.fix("Remove Foe 2") == []
    assert names(offline)[-1] == "Foe 1"


def test_several_foes_take_numbers_that_none_of_them_has(offline):
    offline.start("critical")
    offline.a.do("Table", "Add foe", How_many=2)
    offline.b.do("Table", "Add foe", How_many=3)
    assert len(offline.meet()) == 1
    assert sorted(names(offline)[-5:]) == [f"Foe {number}" for number in range(1, 6)]


def test_newcomers_with_other_names_only_get_seats_of_their_own(offline):
    offline.start("free")
    offline.laptop.do("add-foe", name="Ogre")
    offline.a.do("Table", "Add foe")
    assert offline.meet() == []
    assert names(offline)[-2:] == ["Ogre", "Foe 1"]
    assert offline.laptop.log()[-1]["notes"] == []


def test_two_renamed_into_one_name(offline):
    offline.start("bastionland")
    rename(offline.a, "Ada", "Kit")
    rename(offline.b, "Bram", "Kit")
    assert offline.meet() == ["There were two of Kit: the later is Kit 2."]
    assert names(offline)[:2] == offline.by_order(["Kit", "Kit 2"], ["Kit 2", "Kit"])
    offline.laptop.edit("Kit 2", name="Kat")
    assert offline.meet() == []


def test_one_renamed_two_ways(offline):
    offline.start("exp")
    rename(offline.a, "Tansy", "Kit")
    rename(offline.b, "Tansy", "Kat")
    last, first = offline.by_order(("Kat", "Kit"), ("Kit", "Kat"))
    assert offline.meet() == [f"Two devices changed {last}'s Name."]
    offline.laptop.edit("Unit 7", name=first)
    with pytest.raises(Refusal, match=f"another {first}"):
        offline.fix("Use Name")
    offline.laptop.campaign.undo()
    assert offline.fix("Use Name") == []
    assert names(offline)[:2] == [first, "Unit 7"]


@pytest.mark.parametrize("game", GAMES)
def test_a_hit_on_someone_removed_meanwhile(offline, game):
    who, field, _ = VICTIMS[game]
    offline.start(game)
    start = offline.sheet(who).get(field, 0)
    offline.a.do(who, "Remove")
    damage(offline.b, who, 1)
    damage(offline.b, who, 1)
    assert offline.meet() == [f"{who} was removed on one device and changed on another."]
    assert {"removed": who} in offline.a.table().values()
    assert offline.fix("Undo the removal") == []
    assert abs(offline.sheet(who)[field] - start) == 2


def test_a_removal_on_both_sides_is_one(offline):
    offline.start("free")
    offline.a.do("Goblin", "Remove")
    offline.b.do("Goblin", "Remove")
    assert offline.meet() == []
    assert names(offline) == ["Wren", "Osgood"]


def test_a_new_name_for_one_whose_making_was_undone_leaves_no_sheet(offline):
    offline.start("free")
    table = offline.laptop.campaign.table()
    offline.a.do("Table", "Add foe")
    offline.meet()
    undo_last(offline.a)
    rename(offline.b, "Foe 1", "Kit")
    (title,) = offline.meet()
    assert (
        title
        == offline.by_order("Foe 1", "Kit") + " was removed on one device and changed on another."
    )
    assert offline.a.table() == table


@pytest.mark.parametrize("way", ["removal", "rename"])
def test_an_undo_from_a_handheld_that_brings_back_a_namesake(offline, way):
    offline.start("free")
    offline.a.do("Goblin", "Remove") if way == "removal" else rename(offline.a, "Goblin", "Imp")
    offline.meet()
    undo_last(offline.a)
    rename(offline.b, "Wren", "Goblin")
    assert offline.meet() == ["There were two of Goblin: the later is Goblin 2."]
    assert names(offline)[::2] == offline.by_order(["Goblin 2", "Goblin"], ["Goblin", "Goblin 2"])
