"""Each command, from its arguments to its output and exit status."""

import io
import re
import shlex
import sys

import pytest

from dicetower import __version__
from dicetower.campaign import catalog
from dicetower.db.database import data_folder, open_database
from shared_rules.engine.definitions import GAMES
from shared_rules.state.entry import Entry
from tests.support.parties import PARTIES


def test_version_and_help(run):
    assert run("--version") == f"dicetower {__version__}\n"
    listed = run("--help").split()
    assert {"roll", "do", "undo", "import", "export", "log", "campaign"} <= set(listed)
    assert {"sync", "sim", "serve", "demo"} <= set(listed)
    assert "FACES" in run("roll --help")


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("roll d20 --dice 7", "d20 | 7"),
        ("roll 2d6 + 3 --dice=1,2", "2d6 + 3 | 6 (1 +2 +3 = 6)"),
        ("roll --dice 4 -d6 -1", "-d6 -1 | -5 (-4 -1 = -5)"),
        ("roll --dice 4 -- --d6", "--d6 | 4"),
    ],
)
def test_roll(run, line, text):
    assert run(line) == text + "\n"


def test_a_result_as_json(run):
    result = run("roll --json 2d20kl+1 --dice 18,9")
    assert (result["total"], result["flags"]) == (10, [])
    assert result["dice"] == [
        {"sides": 20, "face": 18, "source": "entered", "counted": False},
        {"sides": 20, "face": 9, "source": "entered", "counted": True},
    ]


def test_nothing_is_stored_until_a_campaign_is_started(run):
    run("roll d20")
    assert run("campaign list --json") == []
    assert "import --sample" in run("campaign list")
    for line in ("do", "do save", "undo", "log", "export", "campaign use x"):
        assert "no campaign yet" in run(line, 2)
    assert "not" in run("import exp.json --game critical", 2)
    assert list(data_folder().iterdir()) == []


def test_an_evening(run):
    assert run("import --sample bastionland").startswith(
        "Started The Debtors (bastionland) with Ada"
    )
    start = run("export")
    assert run("do ATTACK Who=bailiff target=ADA bonus=+d6 --dice 7,2,15") == (
        "Bailiff → Ada | Critical damage (Highest of 7, 2; 7 damage on the d8; "
        "Save failed: 15 > STR 7); Ada: HP 4→0, STR 10→7, +Critical damage\n"
    )
    run("roll d6 --dice 3")
    assert run("undo") == "d6 | Undone (was 3)\n"
    assert run("undo --json")["changed"] == ["Ada: HP 0→4, STR 7→10, -Critical damage"]
    assert run("export --format JSON") == start
    log = run("log --json")
    assert [(item["action"], item["undone"]) for item in log] == [
        ("import", False),
        ("attack", True),
        ("roll", True),
        ("undo", False),
        ("undo", False),
    ]
    assert (log[1]["outcome"], log[1]["damage"], log[1]["origin"]) == (
        "critical_damage",
        7,
        "laptop",
    )
    assert len({item["id"] for item in log}) == 5
    assert run("log").splitlines()[2].endswith("laptop  [undone] d6 | 3")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "line", "facts"),
    [
        (
            "critical",
            "check who=zoé skill='know how' difficulty=2 --dice x",
            {"outcome": "critical_failure"},
        ),
        (
            "critical",
            "check who=Zoé skill=know-how difficulty=3 reroll=d12 --dice X,2",
            {"total": 4},
        ),
        (
            "critical",
            "check who=Guide attribute=social difficulty=9 hero=yes --dice 0,8",
            {"total": 9},
        ),
        ("bastionland", "attack who='Smith, Jr.,明子' target=Tram --dice 1,2", {"damage": 0}),
        ("bastionland", "save who=Zoé ability=DEX --dice 20", {"outcome": "failure"}),
        ("exp", "task needs=-6 bonus=−5 --dice 00/1", {"flags": ["critical_fail"], "total": -4}),
    ],
)
def test_do(run, game, line, facts):
    run(f"import {game}.json")
    assert facts.items() <= run(f"do {line} --json").items()


@pytest.mark.parametrize("game", GAMES)
def test_do_lists_the_games_actions(run, game):
    run(f"import --sample {game}")
    actions = run("do --json")
    assert actions
    for line, action in zip(run("do").splitlines(), actions, strict=True):
        assert re.fullmatch(re.escape(line).replace("…", r"[\w|-]+"), action["usage"])


def test_a_choice_that_cannot_be_declined_says_how_to_answer_it(run):
    run("import exp.json")
    assert "dice 42 and story=good or story=poor" in run("do task needs=150 otto=y --dice 42", 2)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("roll", "roll needs dice"),
        ("roll 2d", "number of sides"),
        ("roll d6 --dice", "needs a list of faces"),
        ("roll d6 --dice -1", "not a face"),
        ("roll d6 --dice 1 --dice 2", "given twice"),
        ("roll d6 --jsno", 'no option "--jsno"'),
        ("do --dice 3", "needs an action"),
        ("do atack", "did you mean attack?"),
        ("do save who=Zoé", "save needs ability=str|dex|cha"),
        ("do save who=Bob ability=str", 'nobody is called "Bob"'),
        ("do save who=Smith, Jr. ability=str", "goes in quotes"),
        ("do save who=Zoé who=Mob ability=str", "given twice"),
        ("do save who=Zoé ability=str luck=3", '"luck" is not known'),
        ("do attack who=Zoé,zoé target=Mob", "same character twice"),
        ("do attack who=Mob target=Zoé --dice 6,1", "a d20 (Zoé: STR ≤6) comes next"),
        ("do attack who=Mob target=Zoé --dice 1,1,1", "too many dice"),
        ("do attack who=Mob target=Zoé --dice 1,1 --dice 2,2", "given twice"),
        ("undo", "nothing to undo"),
        ("undo now", "now"),
        ("import", "needs a party file"),
        ("import missing.json", "cannot read missing.json"),
        ("import .", "cannot read ."),
        ("import party.csv", "cannot read party.csv"),
        ("import exp.json --sample exp", "not both"),
        ("import exp.json --name ' '", "name: is empty"),
        ("import --sample chess", "expected critical, bastionland, exp"),
        ("export --format pdf", "expected json, csv"),
        ("campaign use other", "there are: bastionland"),
        ("juggle", "juggle"),
        ("log '\x1b[2J'", r'"\u001b[2J" holds a control character'),
    ],
)
def test_bad_input_names_the_cause_and_changes_nothing(run, line, cause):
    run("import bastionland.json")
    before = run("log --json"), run("export"), run("campaign list")
    assert cause in run(line, 2)
    assert (run("log --json"), run("export"), run("campaign list")) == before


def test_campaigns_keep_their_own_logs(run):
    for line in ("import exp.json", "roll d6", "import exp.json", "import --sample critical"):
        run(line)
    assert run("campaign use night  SHIFT") == "Now playing Night Shift (critical).\n"
    run("campaign use exp")
    assert run("campaign list").splitlines() == [
        "* exp (exp, 2 entries)",
        "  exp 2 (exp, 1 entry)",
        "  Night Shift (critical, 1 entry)",
    ]


def test_an_export_can_be_piped_into_an_import(run, monkeypatch):
    run("import critical.json")
    party = run("export")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(party.encode())))
    assert run("import - --name Copy").startswith("Started Copy ")
    assert run("export") == party
    monkeypatch.setattr(sys, "stdin", None)
    assert "is empty" in run("import -", 2)


def test_any_file_name_makes_a_campaign_name(run, tmp_path):
    file = tmp_path / ("long " * 20 + ".json")
    file.write_bytes((PARTIES / "exp.json").read_bytes())
    run(f"import {shlex.quote(str(file))}")
    assert run("campaign list --json")[0]["name"] == ("long " * 12).strip()


def test_names_are_never_markup(run):
    name = "[bold]:dog:[/red] {x} %s"
    assert name in run(f"import exp.json --name '{name}'")
    assert name in run("campaign list")
    assert name in run("log")
    assert name in run("campaign use nothing", 2)


def test_text_from_a_handheld_cannot_drive_the_terminal_or_break_json(run):
    run("import exp.json")
    odd = "a\x1b[2J\x9b\u202e\nb"
    with open_database(data_folder()) as database:
        catalog.current(database).record(Entry("x", {"expr": odd}, {"total": b"\x01"}, [], []))
    lines = run("log").splitlines()
    assert len(lines) == 2
    assert lines[1].isprintable()
    item = run("log --json")[1]
    assert (item["title"], item["total"]) == (odd, "01")


def test_storage_that_fails_exits_1_with_its_path(run, tmp_path, monkeypatch):
    (data_folder() / "dicetower.sqlite3").write_text("not a database, " * 100)
    for line in ("roll d6", "log", "import exp.json"):
        assert "dicetower.sqlite3: file is not a database" in run(line, 1)
    (tmp_path / "file").touch()
    monkeypatch.setenv("DICETOWER_HOME", str(tmp_path / "file"))
    assert "cannot use the data folder" in run("import exp.json", 1)
