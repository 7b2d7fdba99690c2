"""Under whom `dicetower fairness` counts the dice of actions that involve several characters."""

import pytest

from dicetower.campaign import catalog
from dicetower.campaign.sheet_conversion import ids_by_name
from dicetower.db.database import data_folder, open_database
from shared_rules.dice.die import DROPPED, ENTERED
from shared_rules.state.entry import Entry

NOBODY, FOES = "On the laptop", "The GM's foes"
CART = (
    "do add-foe name=Cart kind=vehicle hp=1 ally=yes",
    "do board who=Bram target=Cart",
)


def owners(run):
    """Every face in these tests is different."""
    return {
        bar["face"]: each["player"]
        for row in run("fairness --json")
        for each in row["players"]
        for bar in each["histograms"][0]["bars"]
        if bar["count"]
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        (["do manoeuvre who=Ada target=Bram --dice 5"], {5: "Bram"}),
        (["do manoeuvre who=Ada target=Bailiff --dice 5"], {5: FOES}),
        (["do manoeuvre who=Ada target=Bram risk=yes --dice 5"], {5: "Ada"}),
        (["do retreat who=Ada --dice 5"], {5: "Ada"}),
        (["do damage who=Ada,Bram amount=7 --dice 7,19"], {7: "Ada", 19: "Bram"}),
        (["do damage who=Ada dice=d8 --dice 7,19"], {7: NOBODY, 19: "Ada"}),
        (["do initiative --dice 1,2,3"], {1: "Ada", 2: "Bram", 3: "Zoé"}),
        (["do morale who=Bailiff --dice 5"], {5: NOBODY}),
        (
            [
                "do add-foe name=Hand hp=1 ally=yes count=2 group=Crew",
                "edit who=Ada group=Crew leader=yes",
                "do morale 'who=Hand 1' --dice 5",
            ],
            {5: "Ada"},
        ),
        ([*CART, "do attack who=Bailiff target=Cart --dice 8,1"], {8: FOES, 1: "Bram"}),
        ([*CART, "do collide who=Cart target=Ada --dice 6,19"], {6: NOBODY, 19: "Ada"}),
    ],
)
def test_bastionland(run, commands, expected):
    run("import --sample bastionland")
    for command in commands:
        run(command)
    assert owners(run) == {str(face): who for face, who in expected.items()}


@pytest.mark.parametrize("action", ["attack", "damage", "morale", "from-a-later-version"])
def test_the_first_one_named_is_not_guessed(run, action):
    run("import --sample bastionland")
    with open_database(data_folder()) as database:
        campaign = catalog.require_current(database)
        params = {"who": [ids_by_name(campaign.table())[name] for name in ("Ada", "Bram")]}
        dice = [[20, 4, ENTERED | DROPPED]]
        campaign.record(Entry(action, params, {"flags": ["abandoned"]}, dice, []))
    assert owners(run) == {"4": NOBODY}


def party_of(run, tmp_path, game, *sheets):
    path = tmp_path / "party.json"
    path.write_text(f'{{"game": "{game}", "characters": [{", ".join(sheets)}]}}')
    run(f"import {path}")


def test_exps_initiative_is_each_rollers_in_a_second_fight_too(run, tmp_path):
    party_of(run, tmp_path, "exp", '{"name": "Al"}', '{"name": "Cy"}')
    run("do initiative --dice 3,17")
    run("do initiative --dice 3,9")
    assert owners(run) == {"3": "Al", "17": "Cy", "9": "Cy"}


def test_free_initiative_follows_the_notation_that_each_had_then(run, tmp_path):
    sheets = '{"name": "Al", "initiative_roll": "2d20kh1"}', '{"name": "Cy"}', '{"name": "Di"}'
    party_of(run, tmp_path, "free", *sheets)
    run("do initiative roll=d20! --dice 1,2,20,4,5")
    run("edit who=Al initiative_roll=d20")
    assert owners(run) == {"1": "Al", "2": "Al", "20": "Cy", "4": "Cy", "5": "Di"}


def test_a_reroll_in_a_group_check_is_the_rerollers(run, tmp_path):
    kit = '"equipment": [{"name": "Cloak", "reroll": ["stealth"]}]'
    party_of(run, tmp_path, "critical", '{"name": "Al"}', f'{{"name": "Cy", {kit}}}')
    run("do group-check skill=stealth difficulty=3 reroll=Cy --dice 0,1,2")
    assert owners(run) == {"0": "Al", "1": "Cy", "2": "Cy"}
