"""Notation that a character keeps under a name, in any game."""

import pytest
from play_support import play

from shared_rules.dice.die import DROPPED
from shared_rules.engine.definitions import GAMES, load_game
from shared_rules.errors import Refusal
from shared_rules.state.changes import apply
from shared_rules.state.sheets import MAX_ITEMS

BOW = {"name": "Bow", "expr": "2d20kh1+5"}
TABLE = {"w": {"name": "Wren", "rolls": [BOW]}, "o": {"name": "Osgood"}}


def do(action, *faces, table=TABLE, game="free", who="w", **params):
    return play(load_game(game).action(action), table, *faces, who=who, **params)


@pytest.mark.parametrize("game", GAMES)
def test_a_roll_is_saved_rolled_and_forgotten(game):
    saved = do("save-roll", game=game, who="o", name="Zap", expr="2d6+1").after
    played = do("named-roll", 3, 4, table=saved, game=game, who="o", name="Zap")
    why = ["2d6+1", "3 +4 +1 = 8"]
    assert vars(played.story) == {"title": "Osgood: Zap", "verdict": "8", "why": why}
    assert do("forget-roll", table=saved, game=game, who="o", name="Zap").after == TABLE


def test_a_saved_roll_drops_dice_as_notation_does():
    entry = do("named-roll", 4, 17, name="Bow").entry
    assert (entry.result["total"], [die[2] & DROPPED for die in entry.dice]) == (22, [DROPPED, 0])


def test_a_roll_is_told_as_it_was_after_it_has_been_forgotten():
    played, later = do("named-roll", 4, 17, name="Bow"), do("forget-roll", name="Bow").after
    story = load_game("free").action("named-roll").describe(played.entry, later)
    assert vars(story) == vars(played.story)


@pytest.mark.parametrize("new", [BOW, {"name": "BOW", "expr": "d20"}])
def test_saving_under_the_same_name_replaces(new):
    assert do("save-roll", **new).after["w"]["rolls"] == [new]


def test_rolls_saved_on_two_devices_are_both_kept_and_the_same_one_once():
    table = dict(TABLE)
    for name in ("Axe", "Zap", "Axe"):
        apply(table, do("save-roll", name=name, expr="d6").entry.changes)
    assert [each["name"] for each in table["w"]["rolls"]] == ["Bow", "Axe", "Zap"]


def test_a_full_list_takes_a_replacement_but_no_more():
    rolls = [{"name": f"r{n}", "expr": "d4"} for n in range(MAX_ITEMS)]
    table = {"w": {"name": "Wren", "rolls": rolls}}
    assert len(do("save-roll", table=table, name="r7", expr="d6").after["w"]["rolls"]) == MAX_ITEMS
    with pytest.raises(Refusal, match="Wren already has 50 rolls"):
        do("save-roll", table=table, name="More", expr="d6")


@pytest.mark.parametrize(
    ("action", "params", "cause"),
    [
        ("save-roll", {"name": "Bad", "expr": "2d6+"}, 'at the end of "2d6'),
        ("named-roll", {"who": "o", "name": "Bow"}, "Osgood has no Bow"),
        ("forget-roll", {"name": "Axe"}, "Wren has no Axe"),
    ],
)
def test_refusals(action, params, cause):
    with pytest.raises(Refusal, match=cause):
        do(action, **params)
