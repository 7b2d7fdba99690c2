"""Bastionland's cast."""

import json
import re
from collections import Counter
from itertools import pairwise

import pytest

from dicetower.db.database import data_folder, has_database
from dicetower.games.bastionland.npc_generator.kinds import KINDS
from dicetower.games.bastionland.npc_generator.members import make_up
from dicetower.games.bastionland.npc_generator.tables import tables_of
from shared_rules.games.bastionland.game import DAMAGE_DICE

TABLE = {
    "a": {"name": "Ada"},
    "b": {"name": "Bram {place}", "side": "npc"},
    "c": {"name": "Corpse", "conditions": ["dead"]},
    "d": {"name": "Dray", "kind": "vehicle"},
    "e": {"removed": "Exile"},
}


def texts(member):
    return {line.part: line.text for line in member.lines}


@pytest.mark.parametrize("kind", KINDS)
def test_every_row_can_be_drawn_and_has_only_slots_that_exist(kind):
    tables = tables_of(kind)
    used = {*texts(make_up(kind, "1", TABLE)), "weapon"}
    for name, rows in tables.items():
        assert name == "name" or len(set(rows)) == len(rows), name  # A repeat there is a weight.
        for row in rows:
            slots = {slot.lower() for slot in re.findall(r"{([^/}]*)}", row)}
            assert ("someone" in slots) == (name == "tie"), row
            assert slots - {"someone"} <= tables.keys(), row
            used |= slots
    assert tables.keys() - tables_of("common").keys() <= used
    for row in tables["weapon"]:
        assert row.startswith("Unarmed") or row.split(" | ")[1].split()[0] in DAMAGE_DICE


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_results_are_whole_sentences_and_varied(kind):
    members = [make_up(kind, str(seed), {"a": {"name": "Ada"}}) for seed in range(150)]
    for member in members:
        assert member.values["hp"] >= 1
        assert member.values["kind"] == KINDS[kind].sheet_kind
        for line in member.lines[1:-1]:
            assert re.fullmatch(r'[A-Z][^{}|/]*[.]"?', line.text), line
            slip = r"  |\.\.| ,|\. [a-z]|\b[Aa] (?!one|uni)[aeiou]|\b(\w+) \1\b"
            assert not re.search(slip, line.text), line
    for part in texts(members[0]):
        assert len({texts(member)[part] for member in members}) >= 10, part


def test_with_no_kind_each_comes_up():
    counts = Counter(make_up(None, str(seed), {}).kind for seed in range(180))
    assert min(counts[kind] for kind in KINDS) >= 15


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_a_reroll_always_changes_its_line_and_no_other(kind):
    for part in texts(make_up(kind, "7", TABLE)):
        runs = [texts(make_up(kind, "7", TABLE, {part: count})) for count in range(20)]
        for before, after in pairwise(runs):
            assert [name for name in before if before[name] != after[name]] == [part]


def test_a_tie_is_to_someone_living_and_there_is_none_in_an_empty_world():
    ties = [texts(make_up("person", str(seed), TABLE))["tie"] for seed in range(60)]
    found = {re.search(r"Ada|Bram {place}|Corpse|Dray|Exile", tie)[0] for tie in ties}
    assert found == {"Ada", "Bram {place}"}
    assert "tie" not in texts(make_up("person", "1", {}))


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_names_stay_apart_even_at_a_full_table(kind):
    table = {}
    for number in range(200):
        name = make_up(kind, None, table).name
        table[str(number)] = {"name": name}
    names = [sheet["name"] for sheet in table.values()]
    assert len(set(names)) == 200
    assert len({name.split()[-1] for name in names[:12]}) == 12


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_a_reroll_after_joining_changes_only_its_line(run, kind):
    run("import --sample bastionland")
    for seed in range(4):
        added = run(f"cast {kind} --seed {seed} --add --json")
        again = run(f"cast {kind} --seed {seed} --reroll statistics --json")
        assert again["lines"][:-1] == added["lines"][:-1]
        assert again["lines"][-1] != added["lines"][-1]


def test_the_command_needs_no_campaign_and_its_seed_repeats(run):
    first = run("cast --json")
    assert run(f"cast --seed {first['seed']} --json") == first
    assert run(f"cast {first['kind']} --seed {first['seed']} --json") == first
    assert run("cast --json")["seed"] != first["seed"]
    assert "(mockery, seed 4)" in run("cast Mockeries --seed 4")
    assert "no campaign yet" in run("cast --add", 2)
    assert not has_database(data_folder())


def test_the_command_adds_what_it_would_show_and_keeps_the_story_off_the_sheet(run):
    run("import --sample bastionland")
    line = "cast crowd --seed 4 --reroll 'in the way' --json"
    shown = run(line)
    assert shown["notes"] != run("cast crowd --seed 4 --json")["notes"]
    made = run(f"{line} --add --hidden")
    assert made.pop("added")["title"] == shown["name"]
    assert made == shown
    (sheet,) = (x for x in json.loads(run("export"))["characters"] if x["name"] == shown["name"])
    sheet = json.dumps(sheet | {"notes": ""})
    assert shown["name"] in sheet
    assert not [line for line in shown["lines"][1:-1] if line["text"][:20] in sheet]
    assert run(f"library notes '{shown['name']}' --json") == {"text": shown["notes"]}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("cast machin", "did you mean machine"),
        ("cast --hidden", "--hidden needs --add"),
        ("cast --reroll name", "needs the --seed"),
        ("cast alien --seed 1 --reroll lesson", '"lesson" is not known'),
        ("cast --add", "Night Shift is another game"),
    ],
)
def test_bad_input_names_its_cause(run, line, cause):
    run("import --sample critical")
    assert cause in run(line, 2)
    assert len(run("log --json")) == 1
