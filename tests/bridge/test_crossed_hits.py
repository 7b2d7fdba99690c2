"""Rolls whose consequences differ once they meet, or once an earlier one is undone."""

import pytest
from apart import VICTIMS, damage, in_both_orders, undo_last  # noqa: F401

from shared_rules.dice.random_source import FairSource
from shared_rules.engine.definitions import GAMES


def first_hit(apart):
    return apart.laptop.log()[0]["id"]


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_hits_that_just_add_up_have_a_note_and_nothing_to_settle(apart, game):
    who, field, _ = VICTIMS[game]
    apart.start(game)
    start = apart.sheet(who).get(field, 0)
    damage(apart.a, who, 1)
    damage(apart.b, who, 1)
    assert apart.meet() == []
    assert abs(apart.sheet(who)[field] - start) == 2
    (note,) = apart.laptop.log()[-1]["notes"]
    assert note.startswith("The table had moved on.")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "who", "amount", "title"),
    [
        ("bastionland", "Mock Heron", 2, "Mock Heron owes a STR save against 5."),
        ("critical", "Mercenary", 2, "Mercenary ends up out, which was not shown."),
        ("critical", "Rook", 2, "Rook ends up exhausted and out, which was not shown."),
        ("critical", "Mercenary", 3, "Mercenary was down already."),
        ("exp", "Glass Eel", 16, "Glass Eel ends up down, which was not shown."),
        ("free", "Goblin", 4, "Goblin ends up down, which was not shown."),
        ("free", "Osgood", 9, "Osgood's HP changed by -8, and not by the -9 that was shown."),
    ],
)
def test_hits_that_come_to_more_than_either_showed(apart, game, who, amount, title):
    apart.start(game)
    damage(apart.a, who, amount)
    damage(apart.b, who, amount)
    assert apart.meet() == [title]
    apart.laptop.campaign.undo(first_hit(apart))
    assert apart.meet() == []


@pytest.mark.slow
def test_a_fall_that_a_healing_has_prevented(apart):
    apart.start("free")
    apart.laptop.do("damage", who="Goblin", amount="4")
    apart.meet()
    apart.a.do("Goblin", "Heal", Amount=4)
    damage(apart.b, "Goblin", 3)
    titles = [
        "Goblin does not end up down, as was shown.",
        "Goblin is up again, which was not shown.",
    ]
    assert apart.meet() == [apart.by_order(*titles)]


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "outcome"), [(b"3", "success"), (b"0", "failure")])
def test_an_owed_save_is_rolled_with_its_consequence(apart, monkeypatch, seed, outcome):
    monkeypatch.setattr("dicetower.play.face_source.FairSource", lambda _: FairSource(seed))
    apart.start("bastionland")
    apart.a.hit("Bailiff", "Ada", 3)
    apart.b.hit("Bailiff", "Ada", 3)
    assert apart.meet() == ["Ada owes a STR save against 8."]
    assert apart.conflicts()[0].now == "Now: Ada, 0 HP 8 STR"
    assert apart.cure("Roll the save") == []
    save = apart.laptop.log()[-1]
    assert (save["title"], save["outcome"]) == ("Ada: STR save", outcome)
    assert ("conditions" in apart.sheet("Ada")) == (save["total"] > 8)


@pytest.mark.slow
def test_a_failed_save_is_listed_again_when_it_was_never_owed(apart):
    apart.start("bastionland")
    apart.a.hit("Bailiff", "Ada", 3)
    apart.b.hit("Bailiff", "Ada", 3)
    apart.meet()
    assert apart.cure("Failed") == []
    assert apart.sheet("Ada")["conditions"] == ["critical_damage"]
    apart.laptop.campaign.undo(first_hit(apart))
    assert apart.meet() == ["Ada took the result of a save or a Scar that is no longer due."]
    assert apart.cure("Undo") == []
    assert (apart.sheet("Ada")["hp"], apart.sheet("Ada").get("conditions")) == (1, None)


@pytest.mark.slow
def test_a_scar_that_two_hits_come_to(apart):
    apart.start("bastionland")
    apart.a.hit("Bailiff", "Ada", 1)
    apart.b.hit("Bailiff", "Ada", 3)
    scar = apart.by_order(3, 1)
    assert apart.meet() == [f"Ada is brought to exactly 0 HP, and is owed Scar {scar}."]
    assert apart.cure("Give Scar") == []
    assert apart.sheet("Ada")["scars"] == [scar]


@pytest.mark.slow
def test_a_scar_that_was_a_wound_after_all(apart):
    apart.start("bastionland")
    apart.a.hit("Bailiff", "Ada", 1)
    apart.b.hit("Bailiff", "Ada", 4)
    wrong = ["Ada was given Scar 4, but is not brought to exactly 0 HP."]
    assert apart.meet() == ["Ada owes a STR save against 9.", *apart.by_order(wrong, [])]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("face", "titles"),
    [(5, []), (8, ["Ada passed a STR save with 8, which fails against STR 7."])],
)
def test_a_save_against_less_str_is_listed_if_it_now_fails(apart, face, titles):
    apart.start("bastionland")
    apart.laptop.do("damage", who="Ada", amount="1")
    apart.a.hit("Bailiff", "Ada", 6, face)
    assert apart.meet() == titles


@pytest.mark.slow
def test_a_score_that_was_assumed_is_not_written_in_twice(apart):
    apart.start("bastionland")
    apart.laptop.do("add-foe", hp="1")
    apart.meet()
    assert "str" not in apart.sheet("Foe 1")
    apart.a.hit("Ada", "Foe 1", 3, 1)
    apart.b.hit("Ada", "Foe 1", 3, 1)
    assert apart.meet() == []
    assert apart.sheet("Foe 1")["str"] == 5
    apart.laptop.campaign.undo(apart.laptop.log()[1]["id"])
    apart.meet()
    assert apart.sheet("Foe 1")["str"] == 8


@pytest.mark.slow
@pytest.mark.parametrize(("tokens", "count"), [(1, 1), (2, 0)])
def test_a_hero_token_spent_on_both_sides(apart, tokens, count):
    party = {
        "game": "critical",
        "shared": {"hero_tokens": tokens},
        "characters": [{"name": "Rook"}],
    }
    apart.start("critical", party)
    for player in (apart.a, apart.b):
        player.begin("Rook", "Check", Hero_token="Yes")
        player.enter(1, 1)
    title = "Hero tokens: more was spent than was left. What was rolled stands."
    assert apart.meet() == [title] * count
    assert apart.shared()["hero_tokens"] == 0


@pytest.mark.slow
def test_an_items_last_use_spent_on_both_sides(apart):
    apart.start("critical")
    apart.laptop.do("use", who="Imre", item="Medical Drone")
    apart.meet()
    apart.a.do("Imre", "Use")
    apart.b.do("Imre", "Use")
    assert apart.meet() == [
        "Imre's Equipment: more was spent than was left. What was rolled stands."
    ]


@pytest.mark.slow
@pytest.mark.parametrize("where", ["laptop", "handheld", "both"])
@pytest.mark.parametrize(
    ("faces", "title", "field"),
    [
        ((1,), "Ada was given Scar 1, but is not brought to exactly 0 HP.", "scars"),
        (
            (2, 20),
            "Ada made a STR save that is not due, and was marked Critical damage.",
            "conditions",
        ),
    ],
)
def test_undoing_a_hit_that_a_later_one_built_on(apart, where, faces, title, field):
    apart.start("bastionland")
    apart.a.hit("Bailiff", "Ada", 3)
    apart.meet()
    apart.b.hit("Bailiff", "Ada", *faces)
    if where != "handheld":
        apart.laptop.sync(apart.b)
        apart.laptop.campaign.undo(first_hit(apart))
    if where != "laptop":
        undo_last(apart.a)
    assert apart.meet() == [title]
    assert (apart.sheet("Ada")["hp"], apart.sheet("Ada")["str"]) == (4 - faces[0], 10)
    assert field in apart.sheet("Ada")
    later = next(each for each in apart.laptop.log()[1:] if each["action"] == "attack")
    assert later["notes"]
    assert apart.cure("Take Scar" if field == "scars" else "Clear") == []
    assert field not in apart.sheet("Ada")


def test_undoing_a_hit_that_a_fall_needed(apart):
    apart.start("critical")
    apart.laptop.do("damage", who="Mercenary", amount="2")
    apart.laptop.do("damage", who="Mercenary", amount="1")
    apart.laptop.campaign.undo(first_hit(apart))
    title = "Mercenary does not end up out, as was shown."
    assert apart.meet() == [title]
    assert [each["notes"] for each in apart.laptop.log()[1:]] == [
        [f"An earlier entry has been undone. {title}"],
        [f"A later entry no longer follows. {title}"],
    ]


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_the_same_undo_from_two_places_is_nothing_to_settle(apart, game):
    apart.start(game)
    table = apart.laptop.campaign.table()
    damage(apart.a, VICTIMS[game][0], 1)
    apart.meet()
    undo_last(apart.a)
    apart.laptop.campaign.undo()
    assert apart.meet() == []
    assert apart.a.table() == table
