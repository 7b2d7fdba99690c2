"""Any undo can be taken back, and an undo says what it cannot do."""

import json
from contextlib import suppress
from random import Random

import pytest

from dicetower.campaign import marks
from dicetower.campaign.entry_json import Reporter
from dicetower.campaign.party import edit_typed, import_party
from dicetower.campaign.sheet_conversion import ids_by_name
from dicetower.campaign.undo_warnings import undo_warning
from dicetower.db.database import scratch_database
from dicetower.db.log import can_undo
from dicetower.merge.apply_changes import apply_changes
from dicetower.play.actions import play_action
from shared_rules.errors import Refusal
from shared_rules.state.entry import redo_entry, undo_entry

PARTY = {"game": "free", "characters": [{"name": "Wren", "hp": 24}]}


@pytest.fixture
def campaign():
    with scratch_database() as database:
        yield import_party(database, PARTY, "Evening")


def do(campaign, action, **given):
    return play_action(campaign, action, {k: str(v) for k, v in given.items()}, None).entry


def edit(campaign, who, **typed):
    return edit_typed(campaign, ids_by_name(campaign.table())[who], typed)


def hp(campaign, who):
    return campaign.table()[ids_by_name(campaign.table())[who]]["hp"]


def test_redo_takes_back_the_newest_undo_first(run):
    run("import --sample free")
    name = json.loads(run("export"))["characters"][0]["name"]
    states = [run("export")]
    for amount in (1, 2):
        run(f"do damage 'who={name}' amount={amount}")
        states.append(run("export"))
    assert "no undo to take back" in run("redo", 2)
    for command, state in (("undo", 1), ("undo", 0), ("redo", 1), ("redo", 2), ("undo", 1)):
        assert f"| {command.title()}ne" in run(command)
        assert run("export") == states[state]
    assert [each["undone"] for each in run("log --json")[1:3]] == [False, True]


def test_a_character_comes_back_with_their_later_changes(campaign):
    joined = do(campaign, "add-foe", name="Rat", hp=9)
    assert undo_warning(campaign, joined.id) == ""
    do(campaign, "damage", who="Rat", amount=2)
    edit(campaign, "Rat", name="King Rat", group="Sewer")
    whole = campaign.table()
    assert "removes King Rat, with 2 later changes" in undo_warning(campaign, joined.id)
    undo = campaign.undo(joined.id)
    assert list(ids_by_name(campaign.table())) == ["Wren"]
    campaign.redo(undo.entry.id)
    assert campaign.table() == whole


def test_a_redo_that_would_make_namesakes_is_refused(campaign):
    joined = do(campaign, "add-foe", name="Rat", hp=9)
    campaign.undo()
    do(campaign, "add-foe", name="Rat", hp=3)
    with pytest.raises(Refusal, match="another Rat"):
        campaign.redo(joined.id)
    assert campaign.find(joined.id).undone


def test_undoing_or_redoing_twice_does_it_once(campaign):
    hit = do(campaign, "damage", who="Wren", amount=5)
    for make, left in ((undo_entry, 24), (undo_entry, 24), (redo_entry, 19), (redo_entry, 19)):
        campaign.record(make(hit))
        assert hp(campaign, "Wren") == left


def test_an_entry_that_arrives_after_its_undo_and_redo_counts(campaign):
    with scratch_database() as other:
        elsewhere = import_party(other, PARTY, "Evening")
        hit = do(elsewhere, "damage", who="Wren", amount=5)
    hit.changes[0][1] = ids_by_name(campaign.table())["Wren"]
    campaign.record(undo_entry(hit))
    campaign.record(redo_entry(hit))
    campaign.append(hit.pack(), "handheld")
    assert hp(campaign, "Wren") == 19


def test_a_corrected_roll_cannot_come_back_beside_its_correction(campaign):
    hit = do(campaign, "damage", who="Wren", amount=5)
    campaign.record(undo_entry(hit, typo=0))
    for named, cause in ((None, "no undo"), (hit.id, "corrected")):
        with pytest.raises(Refusal, match=cause):
            campaign.redo(named)


def test_a_mark_comes_back(campaign):
    marks.record(campaign, "evening", {})
    campaign.undo()
    assert campaign.marks("evening") == []
    campaign.redo()
    assert len(campaign.marks("evening")) == 1


def test_an_undo_that_a_later_edit_covers_says_so(campaign):
    hit = do(campaign, "damage", who="Wren", amount=5)
    edit(campaign, "Wren", hp="10")
    text = Reporter(campaign).report(campaign.undo(hit.id))["text"]
    assert "Wren's HP is unchanged: a later edit has set it" in text
    assert "unchanged" not in Reporter(campaign).report(campaign.undo())["text"]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(15))
def test_the_table_is_always_the_sum_of_what_stands(campaign, seed):
    random = Random(seed)
    for step in range(60):
        who = random.choice(list(ids_by_name(campaign.table())))
        log = list(campaign.log())
        with suppress(Refusal, IndexError):
            match random.randrange(8):
                case 0:
                    do(campaign, "add-foe", name=f"Foe{step}", hp=9)
                case 1:
                    edit(campaign, who, hp=random.choice(["3", "+1", "-2"]))
                case 2 | 3:
                    do(campaign, random.choice(["damage", "heal"]), who=who, amount=step % 7 + 1)
                case 4 | 5:
                    campaign.undo(random.choice([x for x in log if can_undo(x)]).entry.id)
                case _:
                    campaign.redo(random.choice([x for x in log if x.undone]).entry.id)
        table = {}
        for logged in campaign.log():
            if not logged.undone:
                table = apply_changes(table, logged.entry.action, logged.changes())
        assert table == campaign.table()
