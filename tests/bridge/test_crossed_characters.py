"""Characters who were made twice, renamed or removed while devices were apart."""

import pytest
from apart import VICTIMS, damage, in_both_orders, rename, undo_last  # noqa: F401

from dicetower.campaign.party import export_party, import_party
from shared_rules.engine.definitions import GAMES
from shared_rules.errors import Refusal
from shared_rules.state.sheets import seated

pytestmark = pytest.mark.slow


def names(apart):
    """Everyone, from an export that can be imported again."""
    campaign = apart.laptop.campaign
    table, party = campaign.table(), export_party(campaign)
    assert len({table[each]["seat"] for each in seated(table)}) == len(party["characters"])
    with apart.laptop.database.writing():
        assert export_party(import_party(campaign.database, party, "Copy")) == party
        campaign.database.sql.rollback()
    return [each["name"] for each in party["characters"]]


@pytest.mark.parametrize("game", GAMES)
def test_a_foe_made_on_both_sides(apart, game):
    apart.start(game)
    apart.a.do("Table", "Add foe")
    apart.b.do("Table", "Add foe")
    assert apart.meet() == ["There were two of Foe 1: the later is Foe 2."]
    assert names(apart)[-2:] == ["Foe 1", "Foe 2"]
    assert apart.laptop.log()[-1]["notes"] == ["There were two of Foe 1: the later is Foe 2."]
    (conflict,) = apart.conflicts()
    assert conflict.sides == [f"{each['origin']}: Foe 1, Joined" for each in apart.laptop.log()]
    assert apart.cure("Remove Foe 2") == []
    assert names(apart)[-1] == "Foe 1"


def test_several_foes_take_numbers_that_none_of_them_has(apart):
    apart.start("critical")
    apart.a.do("Table", "Add foe", How_many=2)
    apart.b.do("Table", "Add foe", How_many=3)
    assert len(apart.meet()) == 1
    assert sorted(names(apart)[-5:]) == [f"Foe {number}" for number in range(1, 6)]


def test_newcomers_with_other_names_only_get_seats_of_their_own(apart):
    apart.start("free")
    apart.laptop.do("add-foe", name="Ogre")
    apart.a.do("Table", "Add foe")
    assert apart.meet() == []
    assert names(apart)[-2:] == ["Ogre", "Foe 1"]
    assert apart.laptop.log()[-1]["notes"] == []


def test_two_renamed_into_one_name(apart):
    apart.start("bastionland")
    rename(apart.a, "Ada", "Kit")
    rename(apart.b, "Bram", "Kit")
    assert apart.meet() == ["There were two of Kit: the later is Kit 2."]
    assert names(apart)[:2] == apart.by_order(["Kit", "Kit 2"], ["Kit 2", "Kit"])
    apart.laptop.edit("Kit 2", name="Kat")
    assert apart.meet() == []


def test_one_renamed_two_ways(apart):
    apart.start("exp")
    rename(apart.a, "Tansy", "Kit")
    rename(apart.b, "Tansy", "Kat")
    last, first = apart.by_order(("Kat", "Kit"), ("Kit", "Kat"))
    assert apart.meet() == [f"Two devices changed {last}'s Name."]
    apart.laptop.edit("Unit 7", name=first)
    with pytest.raises(Refusal, match=f"another {first}"):
        apart.cure("Use Name")
    apart.laptop.campaign.undo()
    assert apart.cure("Use Name") == []
    assert names(apart)[:2] == [first, "Unit 7"]


@pytest.mark.parametrize("game", GAMES)
def test_a_hit_on_someone_removed_meanwhile(apart, game):
    who, field, _ = VICTIMS[game]
    apart.start(game)
    start = apart.sheet(who).get(field, 0)
    apart.a.do(who, "Remove")
    damage(apart.b, who, 1)
    damage(apart.b, who, 1)
    assert apart.meet() == [f"{who} was removed on one device and changed on another."]
    assert {"removed": who} in apart.a.table().values()
    assert apart.cure("Undo the removal") == []
    assert abs(apart.sheet(who)[field] - start) == 2


def test_a_removal_on_both_sides_is_one(apart):
    apart.start("free")
    apart.a.do("Goblin", "Remove")
    apart.b.do("Goblin", "Remove")
    assert apart.meet() == []
    assert names(apart) == ["Wren", "Osgood"]


def test_a_new_name_for_one_whose_making_was_undone_leaves_no_sheet(apart):
    apart.start("free")
    table = apart.laptop.campaign.table()
    apart.a.do("Table", "Add foe")
    apart.meet()
    undo_last(apart.a)
    rename(apart.b, "Foe 1", "Kit")
    (title,) = apart.meet()
    assert (
        title
        == apart.by_order("Foe 1", "Kit") + " was removed on one device and changed on another."
    )
    assert apart.a.table() == table


@pytest.mark.parametrize("way", ["removal", "rename"])
def test_an_undo_from_a_handheld_that_brings_back_a_namesake(apart, way):
    apart.start("free")
    apart.a.do("Goblin", "Remove") if way == "removal" else rename(apart.a, "Goblin", "Imp")
    apart.meet()
    undo_last(apart.a)
    rename(apart.b, "Wren", "Goblin")
    assert apart.meet() == ["There were two of Goblin: the later is Goblin 2."]
    assert names(apart)[::2] == apart.by_order(["Goblin 2", "Goblin"], ["Goblin", "Goblin 2"])
