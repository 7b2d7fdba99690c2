"""The party, the log and the recap, from the command line."""

import csv
import io
import json

import pytest
from markdown_it import MarkdownIt

from dicetower.campaign import marks
from dicetower.cli.current_campaign import current_campaign
from dicetower.formats.markdown import bold, escape


def play(run, *lines):
    for line in lines:
        run(line)


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_a_csv_file_goes_out_and_in_again(run, tmp_path):
    run("import critical.json")
    party = run("export")
    assert run(f"export -o {tmp_path / 'Friday.csv'}") == ""
    assert (tmp_path / "Friday.csv").read_bytes() == run("export --format CSV").encode("utf-8-sig")
    assert "add --force" in run(f"export -o {tmp_path / 'Friday.csv'}", 2)
    assert run(f"import {tmp_path / 'Friday.csv'}").startswith("Started Friday (critical)")
    assert run("export") == party


def test_a_csv_file_with_no_game_needs_one(run, tmp_path):
    (tmp_path / "us.csv").write_text("Name;HP\nAda;4\n")
    assert "--game" in run(f"import {tmp_path / 'us.csv'}", 2)
    assert run(f"import {tmp_path / 'us.csv'} --game free") == "Started us (free) with Ada.\n"


def test_the_log_as_csv_has_a_row_for_each_entry_and_no_formula(run):
    play(run, "import --sample bastionland", "edit who=Ada name==1+1", "roll 2d6kh1 --dice 2,5")
    play(run, "do attack who==1+1 target=Bailiff --dice 4", "undo")
    rows = rows_of(run("log --format csv"))
    assert [row["position"] for row in rows] == ["1", "2", "3", "4", "5"]
    assert rows[2]["dice"] == "d6 2 (entered, not counted); d6 5 (entered)"
    attack = [rows[3][key] for key in ("title", "damage", "changed", "undone")]
    assert attack == ["'=1+1 → Bailiff", "3", "Bailiff: HP 5→2", "yes"]
    assert json.loads(run("log --format json")) == run("log --json")


def test_the_log_as_csv_sets_a_pools_highest_apart_from_its_dice(run):
    play(run, "import --sample exp", "roll 2d4kh1+{d6,d8}kh1 --dice highest=4,highest=7")
    dice = rows_of(run("log --format csv"))[-1]["dice"]
    assert dice == "highest of 2d4: 4 (entered); highest of d6, d8: 7 (entered)"


def test_the_recap_tells_one_evening(run):
    play(run, "import --sample bastionland", "roll d4", "evening start Into the Sewers")
    play(run, "roll d6 --dice 5", "roll 2d6 --dice 3,4", "roll d8", "undo", "edit debt=9500")
    play(run, "do save who=Zoé ability=dex --dice 3", "do remove who='Mock Heron'", "do initiative")
    play(run, "do attack who=Bailiff target=Bram --dice 4", "edit round=2")
    play(run, "do attack who=Bram target=Bailiff --dice 8,20", "do carry who=Ada item=Lamp")
    play(run, "evening start", "edit debt=1", "roll d12 --dice 12")
    heading, date, rest = run("recap 1").split("\n\n", 2)
    assert heading == "# The Debtors: Into the Sewers"
    assert date.startswith("*Evening 1 · ")
    assert rest == RECAP
    assert "# The Debtors: Evening 2" in run("recap")
    assert "Debt 9500 → 1" in run("recap")
    assert "Rolled d4" in run("recap 0")
    assert "the latest is 2" in run("recap 3", 2)
    assert [each["title"] for each in run("evening list --json")] == ["Into the Sewers", ""]


RECAP = """\
## What happened

- Rolled d6 **5**, 2d6 **7**
- Zoé: DEX save: **Success**
- Mock Heron: **Removed**

## The fight with Bailiff

*Round 1*
- Bailiff → Bram: **Scar 3** (3 damage)

*Round 2*
- Bram → Bailiff: **Critical damage** (7 damage)

**The party won, in 2 rounds.**

## Afterwards

- Ada: Lamp: **Carried**

## What changed

- **Ada**: gained Lamp
- **Bram**: HP 3 → 0; gained Scar 3
- **The party**: Debt 10000 → 9500
- Nothing for **Zoé**
"""


def test_undoing_its_mark_joins_an_evening_to_the_one_before(run):
    play(run, "import --sample exp", "evening start", "roll d6 --dice 2", "evening start", "undo")
    assert "Evening 1" in run("recap")
    assert "Rolled d6 **2**" in run("recap")


def test_scenes_head_the_recap_and_an_unshown_title_stays_secret(run):
    play(run, "import --sample critical", "evening start")
    with current_campaign() as campaign:
        facts = {"do": "show", "episode": 1, "scene": 1, "title": "The docks"}
        marks.record(campaign, "scene", facts)
        facts = {"do": "plan", "episode": 1, "scenes": [{"scene": 2, "title": "Betrayal"}]}
        marks.record(campaign, "scene", facts, secret=True)
    play(run, "roll d6", "do end-scene", "roll d6")
    headings = [line for line in run("recap").splitlines() if line.startswith("## E")]
    assert headings == ["## Episode 1, scene 1: The docks", "## Episode 1, scene 2"]
    assert "## Episode 1, scene 2: Betrayal" in run("recap --gm")


@pytest.mark.parametrize(
    ("gm", "players", "secrets"),
    [
        ("export", "export --players", ["Hound", "Howl", "Slow"]),
        ("export --format csv", "export --format csv --players", ["Hound", "Howl", "Slow"]),
        ("log", "log --players", ["Hound", "GM"]),
        ("log --format json", "log --format json --players", ["Hound", "gm-roll"]),
        ("log --format csv", "log --format csv --players", ["Hound", "gm-roll"]),
        ("recap --gm", "recap", ["Hound", "secret"]),
    ],
)
def test_what_is_for_the_players_has_no_secret(run, gm, players, secrets):
    # The faces are given, since an X is told to everyone with the word GM.
    play(run, "import critical.json", "evening start", "do initiative --dice 1,2")
    play(run, "do npc-attack who=Hound target=Zoé", "edit who=Hound hidden=yes", "do gm-roll")
    play(run, "do damage who=Sentry amount=1")
    assert [word for word in secrets if word in run(gm)] == secrets
    assert [word for word in secrets if word in run(players)] == []
    assert "Sentry" in run(players)


ODD = [
    *("*a* _b_ `c` ~~d~~", "[a](http://b.c)", "![a](b)", "<b>a</b>", "<http://a.b>", "&amp;"),
    *("# a", "- a", "+ a", "1. a", "1) a", "> a", "---", "a\\", "a | b", "**", "=", "a ##"),
]


@pytest.mark.parametrize("text", ODD)
def test_text_stays_text_in_markdown(text):
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    plain = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    assert parser.render(f"# {escape(text)}") == f"<h1>{plain}</h1>\n"
    line = parser.render(f"- {escape(text)}: {bold(text)} x")
    assert line == f"<ul>\n<li>{plain}: <strong>{plain}</strong> x</li>\n</ul>\n"


def test_every_name_in_a_recap_is_escaped(run):
    play(run, "import --sample bastionland --name <a>", "edit who=Ada name=<b>")
    play(run, "edit who=Bailiff name=<i>", "evening start <u>", "do initiative")
    play(run, "do attack who=<b> target=<i> --dice 2", "edit who=<b> items=<s>")
    recap = run("recap")
    assert all(f"\\<{tag}\\>" in recap for tag in "abius")
    assert "<" not in recap.replace("\\<", "")
