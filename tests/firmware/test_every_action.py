"""Every action of every game can be reached and played by buttons, with either kind of dice."""

import random
from contextlib import suppress

import pytest

from dicetower.campaign.sheet_conversion import fields_of, write_sheet
from shared_rules.engine.definitions import GAMES, load_game
from shared_rules.engine.result_text import label_of
from shared_rules.errors import Refusal
from shared_rules.state.sheets import SHARED, seated
from tests.support.parties import table_of
from tests.support.pixel_checks import large_type
from tests.support.seeded_play import COMMON, Evening

pytestmark = pytest.mark.slow


def occasions(game):
    """For each action, a table and someone whose menu offers it there, and who could play it."""
    evening, found = Evening(table_of(game), "buttons"), {}
    for turn in range(30_000):
        if len(found) == len(evening.game.names()):
            break
        if turn % 40 == 0:
            evening.start_again()
        table = dict(evening.table)
        with suppress(Refusal):
            action, params = evening.set_up()
            actor = evening.play(action, params)[0].actor
            if (
                action.name in COMMON.split()
                or action.name in evening.game.menu(table, actor).split()
            ):
                found.setdefault(action.name, (table, actor, params))
    return found


def party_of(table):
    game = table[SHARED]["game"]
    shared, *people = (
        write_sheet(table[each], fields_of(game, each), table) for each in (SHARED, *seated(table))
    )
    return {"game": game, "shared": shared, "characters": people}


def play_somehow(player, rng, real):
    """Presses ok; types what is asked for, and after a refusal, changes something on the form."""
    for _ in range(150):
        if any(line.lstrip("[").startswith("Dice  ") for line in player.text()):
            player.set("Dice", "Real" if real else "Auto")
        if "Space" in player.screen():
            player.type("d6" if "%" in player.screen() else "Zed")
        player.press("ok")
        if large_type(player):
            return
        if not player.selected():
            player.press("ok", *["down"] * rng.randrange(1, 5), "right")
    raise AssertionError(player.screen())


@pytest.mark.parametrize("real", [False, True], ids=["generated", "real"])
@pytest.mark.parametrize("game", GAMES)
def test_every_action(player, laptop, game, real):
    rng, found = random.Random(game), occasions(game)
    assert set(found) == set(load_game(game).names())
    for name, (table, actor, params) in found.items():
        laptop.start(game, party_of(table))
        label = params["name"] if name == "named-roll" else label_of(name)
        player.menu("Party", table[actor]["name"] if actor else "Table")
        player.seek("down", f"^{label}(  |$)")
        player.press("ok")
        play_somehow(player, rng, real)
        (entry,) = laptop.synced_log()
        assert entry["action"] == name
        assert {die["source"] for die in entry["dice"]} <= {"entered" if real else "generated"}
