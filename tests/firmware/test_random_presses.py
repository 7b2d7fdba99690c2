"""Seeded random play: nothing fails, no text is cut off or overdrawn, and back leads out."""

import random

import pytest

from dicetower.campaign.party import export_party
from dicetower.campaign.samples import read_sample
from shared_rules.engine.definitions import GAMES
from tests.support.heavy_session import full_table
from tests.support.pixel_checks import check_screen

pytestmark = pytest.mark.slow

KEYS = ["up", "down", "left", "right"] * 2 + ["ok"] * 7 + ["back"] * 2
NAMES = ["W" * 40, "Zoé Ångström-Muñoz þe £ord", "Дарья", "龍" * 12, "🎲", "i"]


def awkward_party(game):
    _, party = read_sample(game)
    for person, name in zip(party["characters"], NAMES, strict=False):
        person["name"] = name
        for item in person.get("weapons", []) + person.get("equipment", []):
            item["name"] = "M" * 40
    return party


def meddle(rng, player, laptop):
    """What else happens at a table while someone is pressing buttons."""
    match rng.randrange(60):
        case 0:
            player.restart()
        case 1 | 2:
            laptop.sync()
        case 3:
            player.wait(2000)
        case 4 if any(entry["undoable"] for entry in laptop.log()):
            laptop.campaign.undo()
        case 5 if people := export_party(laptop.campaign)["characters"]:
            name = rng.choice(people)["name"]
            laptop.edit(name, side=rng.choice(["pc", "npc"]), in_scene=rng.random() < 0.8)


@pytest.mark.parametrize("keeps_code", [False, True], ids=["dropping code", "keeping code"])
@pytest.mark.parametrize("party", [awkward_party, full_table])
@pytest.mark.parametrize("game", GAMES)
def test_any_presses(player, laptop, game, party, keeps_code):
    rng = random.Random(f"{game} {party.__name__} {keeps_code}")
    player.keeps_code = keeps_code
    player.restart()
    laptop.start(game, party(game))
    for _ in range(25):
        player.menu(rng.choice(["Party"] * 5 + ["History", "Quick roll", "Undo last"]))
        player.press(*["down"] * rng.randrange(8), "ok", *["down"] * rng.choice([0, 0, 1, 3, 9]))
        for _ in range(rng.randrange(40)):
            if player.text()[0].startswith(("Campaigns", "▲ This way up")):
                player.press("back")
            player.press(rng.choice(KEYS))
            meddle(rng, player, laptop)
        player.press(*["back"] * 20)
        assert "Undo last" in player.screen()
    player.press("back")
    log = laptop.synced_log()
    assert len([entry for entry in log if entry["dice"]]) > 5
    player.restart()
    assert player.table() == laptop.campaign.table()


def test_other_scripts_are_stored_whole_and_drawn_as_a_placeholder(player, laptop):
    laptop.start("bastionland", awkward_party("bastionland"))
    player.menu("Party")
    check_screen(player)
    assert player.text()[3].startswith("Дарья")
    assert player.text()[1].startswith("[WWW")
    assert "…" in player.text()[1]
    player.restart()
    assert player.sheet("龍" * 12)["hp"] == 5
