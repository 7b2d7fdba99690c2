"""Rolls whose consequences differ once they meet, or once an earlier one is undone."""

import pytest
from offline_play import VICTIMS, damage, in_both_orders, undo_last  # noqa: F401

from shared_rules.dice.random_source import FairSource
from shared_rules.engine.definitions import GAMES


def first_hit(offline):
    return offline.laptop.log()[0]["id"]


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_hits_that_just_add_up_have_a_note_and_nothing_to_settle(offline, game):
    who, field, _ = VICTIMS[game]
    offline.start(game)
    start = offline.sheet(who).get(field, 0)
    damage(offline.a, who, 1)
    damage(offline.b, who, 1)
    assert offline.meet() == []
    assert abs(offline.sheet(who)[field] - start) == 2
    (note,) = offline.laptop.log()[-1]["notes"]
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
def test_hits_that_come_to_more_than_either_showed(offline, game, who, amount, title):
    offline.start(game)
    damage(offline.a, who, amount)
    damage(offline.b, who, amount)
    assert offline.meet() == [title]
    offline.laptop.campaign.undo(first_hit(offline))
    assert offline.meet() == []


@pytest.mark.slow
def test_a_fall_that_a_healing_has_prevented(offline):
    offline.start("free")
    offline.laptop.do("damage", who="Goblin", amount="4")
    offline.meet()
    offline.a.do("Goblin", "Heal", Amount=4)
    damage(offline.b, "Goblin", 3)
    titles = [
        "Goblin does not end up down, as was shown.",
        "Goblin is up again, which was not shown.",
    ]
    assert offline.meet() == [offline.by_order(*titles)]


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "outcome"), [(b"3", "success"), (b"0", "failure")])
def test_an_owed_save_is_rolled_with_its_consequence(offline, monkeypatch, seed, outcome):
    monkeypatch.setattr("dicetower.play.face_source.FairSource", lambda _: FairSource(seed))
    offline.start("bastionland")
    offline.a.hit("Bailiff", "Ada", 3)
    offline.b.hit("Bailiff", "Ada", 3)
    assert offline.meet() == ["Ada owes a STR save against 8."]
    assert offline.conflicts()[0].now == "Now: Ada, 0 HP 8 STR"
    assert offline.fix("Roll the save") == []
    save = offline.laptop.log()[-1]
    assert (save["title"], save["outcome"]) == ("Ada: STR save", outcome)
    assert ("conditions" in offline.sheet("Ada")) == (save["total"] > 8)


@pytest.mark.slow
def test_a_failed_save_is_listed_again_when_it_was_never_owed(offline):
    offline.start("bastionland")
    offline.a.hit("Bailiff", "Ada", 3)
    offline.b.hit("Bailiff", "Ada", 3)
    offline.meet()
    assert offline.fix("Failed") == []
    assert offline.sheet("Ada")["conditions"] == ["critical_damage"]
    offline.laptop.campaign.undo(first_hit(offline))
    assert offline.meet() == ["Ada took the result of a save or a Scar that is no longer due."]
    assert offline.fix("Undo") == []
    assert (offline.sheet("Ada")["hp"], offline.sheet("Ada").get("conditions")) == (1, None)


@pytest.mark.slow
def test_a_scar_that_two_hits_come_to(offline):
    offline.start("bastionland")
    offline.a.hit("Bailiff", "Ada", 1)
    offline.b.hit("Bailiff", "Ada", 3)
    scar = offline.by_order(3, 1)
    assert offline.meet() == [f"Ada is brought to exactly 0 HP, and is owed Scar {scar}."]
    assert offline.fix("Give Scar") == []
    assert offline.sheet("Ada")["scars"] == [scar]


@pytest.mark.slow
def test_a_scar_that_was_a_wound_after_all(offline):
    offline.start("bastionland")
    offline.a.hit("Bailiff", "Ada", 1)
    offline.b.hit("Bailiff", "Ada", 4)
    wrong = ["Ada was given Scar 4, but is not brought to exactly 0 HP."]
    assert offline.meet() == ["Ada owes a STR save against 9.", *offline.by_order(wrong, [])]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("face", "titles"),
    [(5, []), (8, ["Ada passed a STR save with 8, which fails against STR 7."])],
)
def test_a_save_against_less_str_is_listed_if_it_now_fails(offline, face, titles):
    offline.start("bastionland")
    offline.laptop.do("damage", who="Ada", amount="1")
    offline.a.hit("Bailiff", "Ada", 6, face)
    assert offline.meet() == titles


@pytest.mark.slow
def test_a_score_that_was_assumed_is_not_written_in_twice(offline):
    offline.start("bastionland")
    offline.laptop.do("add-foe", hp="1")
    offline.meet()
    assert "str" not in offline.sheet("Foe 1")
    offline.a.hit("Ada", "Foe 1", 3, 1)
    offline.b.hit("Ada", "Foe 1", 3, 1)
    assert offline.meet() == []
    assert offline.sheet("Foe 1")["str"] == 5
    offline.laptop.campaign.undo(offline.laptop.log()[1]["id"])
    offline.meet()
    assert offline.sheet("Foe 1")["str"] == 8


@pytest.mark.slow
@pytest.mark.parametrize(("tokens", "count"), [(1, 1), (2, 0)])
def test_a_hero_token_spent_on_both_sides(offline, tokens, count):
    party = {
        "game": "critical",
        "shared": {"hero_tokens": tokens},
        "characters": [{"name": "Rook"}],
    }
    offline.start("critical", party)
    for player in (offline.a, offline.b):
        player.begin("Rook", "Check", Hero_token="Yes")
        player.enter(1, 1)
    title = "Hero tokens: more was spent than was left. What was rolled stands."
    assert offline.meet() == [title] * count
    assert offline.shared()["hero_tokens"] == 0


@pytest.mark.slow
def test_an_items_last_use_spent_on_both_sides(offline):
    offline.start("critical")
    offline.laptop.do("use", who="Imre", item="Medical Drone")
    offline.meet()
    offline.a.do("Imre", "Use")
    offline.b.do("Imre", "Use")
    assert offline.meet() == [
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
def test_undoing_a_hit_that_a_later_one_built_on(offline, where, faces, title, field):
    offline.start("bastionland")
    offline.a.hit("Bailiff", "Ada", 3)
    offline.meet()
    offline.b.hit("Bailiff", "Ada", *faces)
    if where != "handheld":
        offline.laptop.sync(offline.b)
        offline.laptop.campaign.undo(first_hit(offline))
    if where != "laptop":
        undo_last(offline.a)
    assert offline.meet() == [title]
    assert (offline.sheet("Ada")["hp"], offline.sheet("Ada")["str"]) == (4 - faces[0], 10)
    assert field in offline.sheet("Ada")
    later = next(each for each in offline.laptop.log()[1:] if each["action"] == "attack")
    assert later["notes"]
    assert offline.fix("Take Scar" if field == "scars" else "Clear") == []
    assert field not in offline.sheet("Ada")


def test_undoing_a_hit_that_a_fall_needed(offline):
    offline.start("critical")
    offline.laptop.do("damage", who="Mercenary", amount="2")
    offline.laptop.do("damage", who="Mercenary", amount="1")
    offline.laptop.campaign.undo(first_hit(offline))
    title = "Mercenary does not end up out, as was shown."
    assert offline.meet() == [title]
    assert [each["notes"] for each in offline.laptop.log()[1:]] == [
        [f"An earlier entry has been undone. {title}"],
        [f"A later entry no longer follows. {title}"],
    ]


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_the_same_undo_from_two_places_is_nothing_to_settle(offline, game):
    offline.start(game)
    table = offline.laptop.campaign.table()
    damage(offline.a, VICTIMS[game][0], 1)
    offline.meet()
    undo_last(offline.a)
    offline.laptop.campaign.undo()
    assert offline.meet() == []
    assert offline.a.table() == table
