"""What players can tell of hidden foes, of groups and of weaknesses, from the command line."""

import json

import pytest

from shared_rules.engine.definitions import GAMES

COUNTED = "do add-foe name=Thug count=2"


def play(run, *lines):
    return [run(line) for line in lines][-1]


def foes(run, option=""):
    people = json.loads(run(f"export {option}"))["characters"]
    return [each["name"] for each in people if each["name"].startswith("Thug")]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "hiding", "adding"),
    [
        *((game, ["do add-foe name=Thug count=2 hidden=yes"], COUNTED) for game in GAMES),
        ("critical", ["library add 2 Thugs --hidden"], "library add Thug"),
        ("bastionland", ["library add Thug --hidden"] * 2, "library add 2 Thugs"),
        ("exp", ["library add Thug --hidden"] * 2, "do add-foe name=Thug"),
        ("free", [f"do add-foe name='Thug {number}' hidden=yes" for number in (1, 2)], COUNTED),
    ],
)
def test_visible_foes_are_numbered_as_if_nobody_were_hidden(run, game, hiding, adding):
    def add(line):
        return run(line + " hp=3" * (game == "bastionland" and "add-foe" in line))

    run(f"import --sample {game}")
    alone = add(adding), foes(run, "--players")
    run(f"import --sample {game}")
    for line in hiding:
        add(line)
    add(adding)
    assert foes(run, "--players") == alone[1]
    assert run("log --players --json")[-1]["text"] == alone[0].strip()
    assert len(set(foes(run))) == 2 + len(alone[1])


def test_each_revealed_foe_takes_the_next_name_that_players_would_expect(run):
    play(run, "import --sample free", "library add 3 Thugs --hidden")
    assert foes(run) == ["Thug h1", "Thug h2", "Thug h3"]
    run("edit who='thug h3' hidden=no")
    assert foes(run) == ["Thug h1", "Thug h2", "Thug"]
    run("edit who='thug h1' hidden=no")
    assert foes(run) == ["Thug 2", "Thug h2", "Thug"]
    assert " h" not in run("log --players") + "".join(foes(run, "--players"))
    play(run, "undo", "undo")
    assert foes(run) == ["Thug h1", "Thug h2", "Thug h3"]


def test_a_hidden_number_is_kept_unless_it_tells_of_others(run):
    run("import --sample free")
    for name in ("Thug 1", "Thug 2", "Thuggee 47"):
        run(f"do add-foe name='{name}' hidden=yes")
    play(run, "edit who='Thug 2' hidden=no", "edit who='Thuggee 47' hidden=no")
    assert foes(run, "--players") == ["Thug", "Thuggee 47"]


def test_a_handheld_numbers_them_in_the_same_way(player, laptop):
    laptop.start("free")
    laptop.do("add-foe", count="2", hidden="yes")
    laptop.sync()
    player.do("Table", "Add foe")
    assert laptop.synced_log()[-1]["title"] == "Foe 1"


FIND = "do find-weakness who=Imre target=Thug --dice 3"
WEAK = """edit who=Thug 'weakness={"name": "Bad knee", "effect": {"bonus": 1, "difficulty": 1}}'"""


@pytest.mark.slow
@pytest.mark.parametrize(
    "ending",
    [
        ["undo", "undo"],
        ["undo", "undo", "redo", "undo"],
        ["edit who=Thug revealed=no"],
        ["undo", "undo", "edit who=Thug weakness=Vertigo"],
    ],
    ids=["undone", "undone again", "retracted", "changed"],
)
def test_a_weakness_that_was_taken_back_stays_secret_when_its_foe_goes(run, ending):
    play(run, "import --sample critical", "library add Thug", WEAK, FIND)
    assert "Bad knee" in run("do attack who=Rook target=Thug --dice 0")
    assert run("log --players").count("Bad knee") >= 2
    for line in [*ending, "do remove who=Thug"]:
        run(line)
    assert "Bad knee" not in run("log --players --format json")
    assert "Rook: Attack Thug" in run("log --players")


def test_an_npcs_group_is_secret_and_a_pcs_is_not(run):
    play(run, "import --sample bastionland", "edit who=Ada group=Debtors")
    run("do add-foe name=Thug count=2 hp=1 group=Cultists")
    assert "Cultists: Morale" in run("do morale who='Thug 2' --dice 3")
    got = "".join(map(run, ["export --players", "log --players --format json", "recap"]))
    assert "Cultists" not in got
    assert "Thug 2's group: Morale" in got
    assert '"group": "Debtors"' in got
