"""Conflicts on the laptop's side: seeded evenings apart, gaps, odd entries, cost, the command."""

import random
import subprocess
import sys
from contextlib import suppress

import pytest

from dicetower.campaign.entry_json import Reporter
from dicetower.campaign.party import edit, export_party, import_party
from dicetower.campaign.samples import import_sample
from dicetower.campaign.sheet_conversion import ids_by_name
from dicetower.db import log as db_log
from dicetower.db.database import data_folder, open_database, scratch_database
from dicetower.merge import conflict_rows
from dicetower.merge.validate import validate
from dicetower.play.actions import play_action
from dicetower.play.conflicts import open_conflicts, settle
from shared_rules.engine.definitions import GAMES
from shared_rules.errors import Refusal
from shared_rules.state.changes import apply, effects_between, enact
from shared_rules.state.entry import Author, Entry, undo_entry
from shared_rules.state.sheets import SHARED, seated
from tests.support.seeded_play import Evening

MERGING = (
    "merge.merge_entry",
    "play.conflicts",
    "merge.undo_replay",
    "merge.concurrent_entries",
    "merge.conflict_text",
)


@pytest.fixture
def campaign():
    with open_database(data_folder()) as database:
        yield import_sample(database, "bastionland")


class Away:
    """A device with a copy of the table, whose entries wait until they are delivered."""

    def __init__(self, campaign, name="Otter"):
        self.campaign, self.name, self.waiting = campaign, name, []
        self.author = Author(name, "RunOne")
        self.deliver()

    def make(self, entry):
        self.author.sign(entry, self.campaign.id, self.seen)
        entry.name_newcomers()
        before = dict(self.table)
        apply(self.table, entry.changes)
        self.waiting.append((entry, effects_between(before, self.table)))
        return entry

    def change(self, action, operation, who, *rest, **result):
        subject = ids_by_name(self.table)[who]
        return self.make(Entry(action, {}, result, [], [[operation, subject, *rest]]))

    def deliver(self, instead=None):
        with self.campaign.database.writing():
            logged = [
                self.campaign.append(entry.pack(), self.name, effects, instead)
                for entry, effects in self.waiting
            ]
        self.table, self.seen, self.waiting = self.campaign.table(), self.campaign.position(), []
        return logged


def titles(campaign):
    return [conflict.title for conflict in open_conflicts(campaign)]


def play_at_random(rng, evening, device):
    campaign, kind = device.campaign, rng.random()
    if kind < 0.1:
        known = [each.entry for each in campaign.log(1, device.seen + 1)]
        known += [entry for entry, _ in device.waiting]
        if known := [entry for entry in known[-8:] if entry.can_be_undone()]:
            device.make(undo_entry(rng.choice(known)))
    elif kind < 0.2 and (names := ids_by_name(device.table)):
        name = rng.choice(["Kit", "Foe 1", "Zed"])
        if name.lower() not in map(str.lower, names):
            device.change("edit", "set", rng.choice(list(names)), "name", name)
    else:
        evening.table, evening.author = dict(device.table), Author("Dummy", "Unused")
        with suppress(Refusal):
            entry, _ = evening.play(*evening.set_up())
            for change in entry.changes:  # The evening has named newcomers after an id of its own.
                change[1] = f"+{change[2]['seat']}" if change[0] == "make" else change[1]
            device.make(entry)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("game", GAMES)
def test_any_evening_apart_leaves_a_sound_table_and_cures_that_work(game, seed):
    rng, listed = random.Random(seed), 0
    with scratch_database() as database:
        campaign = import_sample(database, game)
        devices = [Away(campaign, name) for name in ("Otter", "Heron", "Stoat")]
        evening = Evening(campaign.table(), f"{game} {seed}")
        for _ in range(30):
            for _ in range(8):
                play_at_random(rng, evening, rng.choice(devices))
            rng.choice(devices).deliver()
            for conflict in open_conflicts(campaign):
                listed += 1
                assert "cannot read" not in conflict.title
                with suppress(Refusal):
                    settle(
                        campaign, conflict.id, rng.choice([None, *(x.key for x in conflict.cures)])
                    )
            table = campaign.table()
            names = [table[each]["name"].lower() for each in seated(table)]
            assert (
                len(set(names))
                == len({table[each]["seat"] for each in seated(table)})
                == len(names)
            )
            for subject in table.keys() - {SHARED, *seated(table)}:
                assert {"removed"} <= table[subject].keys() <= {"removed", "hidden"}
        summed, reporter = {}, Reporter(campaign)
        for logged in campaign.log():
            enact(summed, logged.effects)
            assert reporter.report(logged)["text"]
            assert validate(logged.entry, logged.shown_effects(), game).is_well_formed
        assert summed == campaign.table()
        assert listed
        import_party(database, export_party(campaign), "Copy")


@pytest.mark.slow
def test_a_long_absence_reads_each_entry_a_few_times(campaign, monkeypatch):
    away, reads = Away(campaign), []
    for number in range(300):
        edit(campaign, ids_by_name(campaign.table())["Ada"], {"pounds": number})
        away.change("edit", "set", "Ada", "pounds", 1000 + number)
    read = db_log.entry_from_row
    monkeypatch.setattr(db_log, "entry_from_row", lambda row: reads.append(1) or read(row))
    away.deliver()
    assert len(reads) < 4 * 300
    assert titles(campaign) == ["Two devices changed Ada's Pounds."]


def test_what_was_rolled_back_is_not_crossed(campaign):
    away = Away(campaign)
    away.change("edit", "set", "Ada", "hp", 2)
    with campaign.database.writing():
        play_action(campaign, "damage", {"who": "Ada", "amount": "1"}, None)
        campaign.append(away.waiting[0][0].pack(), "Otter", away.waiting[0][1])
        assert titles(campaign)
        campaign.database.sql.rollback()
    play_action(campaign, "luck", {}, "1")
    away.deliver()
    assert titles(campaign) == []


def test_a_plain_roll_loads_nothing_of_this(campaign):
    command = [sys.executable, "-X", "importtime", "-m", "dicetower", "roll", "d6"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "dicetower.campaign.entry_json" in loaded
    assert not [name for name in (*MERGING, "merge.conflict_rows") if f"dicetower.{name}" in loaded]


@pytest.mark.parametrize("moved", [False, True])
def test_a_gap_is_told_and_listed_if_the_table_had_moved_on(campaign, moved):
    away = Away(campaign)
    away.change("gap", "add", "Ada", "hp", -2, 0, None, count=212)
    play_action(campaign, "damage", {"who": "Ada" if moved else "Zoé", "amount": "1"}, None)
    report = Reporter(campaign).report(*away.deliver())
    assert (report["title"], report["verdict"]) == ("Gap", "212 entries given up")
    assert "net effect is kept" in report["why"][0]
    assert titles(campaign) == ["A gap's net effect met other changes to Ada."] * moved


def test_an_entry_that_a_gap_has_counted_raises_nothing(campaign):
    away = Away(campaign)
    away.change("edit", "set", "Ada", "hp", 2)
    play_action(campaign, "damage", {"who": "Ada", "amount": "1"}, None)
    (logged,) = away.deliver(instead=[])
    report = Reporter(campaign).report(logged)
    assert (logged.effects, report["undoable"], titles(campaign)) == ([], False, [])
    assert report["notes"] == ["A gap has already counted this entry."]
    assert campaign.undo().entry.undoes() != logged.entry.id


def test_changes_that_are_passed_in_stand_but_for_a_namesake(campaign):
    away = Away(campaign)
    away.make(Entry("gap", {}, {"count": 2}, [], []))
    made = [["set", "NewId", *pair] for pair in (("hp", 2), ("name", "ada"), ("seat", 9))]
    (logged,) = away.deliver(instead=made)
    assert logged.instead == [*made, ["set", "NewId", "name", "ada 2"]]
    assert titles(campaign) == ["There were two of ada: the later is ada 2."]


@pytest.mark.parametrize("seen", [-5, 40, 2**40])
def test_a_position_that_the_log_does_not_have(campaign, seen):
    away = Away(campaign)
    away.seen = seen
    away.change("edit", "set", "Ada", "hp", 2)
    play_action(campaign, "damage", {"who": "Ada", "amount": "1"}, None)
    away.deliver()
    assert titles(campaign) == ["Two devices changed Ada's HP."]


@pytest.mark.parametrize(
    "action", ["attack", "end-turn", "end-scene", "hour-passes", "edit", "gap"]
)
def test_an_entry_that_makes_no_sense_is_still_logged(campaign, action):
    play_action(campaign, "initiative", {"first": "pc"}, None)
    away = Away(campaign)
    play_action(campaign, "damage", {"who": "Zoé", "amount": "1"}, None)
    ada = ids_by_name(away.table)["Ada"]
    changes = [["set", [1]], ["drain", ada], ["set", ada, [], 1], [{}, ada, "hp"], ["make", 7, {}]]
    entry = Entry(action, {}, {"hits": 3}, [], [*changes, ["add", ada, "hp", -1, 0, None]])
    away.author.sign(entry, campaign.id, away.seen)
    logged = campaign.append(entry.pack(), "Otter", [[ada, "hp", "four", {}]])
    assert logged.effects == [[ada, "hp", 4, 3]]
    assert all(conflict.text for conflict in open_conflicts(campaign))
    assert "malformed" in Reporter(campaign).report(logged)["notes"][-1]
    if action != "gap":
        assert campaign.undo().effects == [[ada, "hp", 3, 4]]


@pytest.mark.parametrize(
    "step",
    [
        "concurrent_entries.touches",
        "late_entries._unless_undecided",
        "duplicate_names._name",
        "collisions.differences",
        "undo_replay.differences",
    ],
)
def test_a_bug_in_merging_is_raised_and_logs_nothing(campaign, monkeypatch, step):
    away, ada = Away(campaign), ids_by_name(campaign.table())["Ada"]
    first = play_action(campaign, "damage", {"who": "Ada", "amount": "3"}, None)
    away.change("toll", "add", "Ada", "hp", -3, 0, None)
    away.make(undo_entry(first.entry))
    position = campaign.position()
    monkeypatch.setattr(f"dicetower.merge.{step}", lambda *args: {}["a bug"])
    with pytest.raises(KeyError, match="a bug"):
        away.deliver()
    assert (campaign.position(), campaign.table()[ada]["hp"]) == (position, 1)


@pytest.mark.parametrize(
    ("game", "field", "action", "params", "cause"),
    [
        ("free", "rolls", "named-roll", {"name": "Zap"}, "Zap has no dice: save it again"),
        ("exp", "weapons", "attack", {"weapon": "Zap", "needs": "500"}, "Zap has no damage"),
    ],
)
def test_an_item_that_arrives_without_its_dice_is_kept_and_playing_it_is_refused(
    game, field, action, params, cause
):
    with open_database(data_folder()) as database:
        campaign = import_sample(database, game)
        away, who = Away(campaign), next(iter(ids_by_name(campaign.table())))
        entry = away.change("edit", "put", who, field, {"name": "Zap"})
        assert validate(entry, [], game).is_sound
        away.deliver()
        with pytest.raises(Refusal, match=cause):
            play_action(campaign, action, {"who": who, **params}, None)


def test_a_later_versions_entry_still_collides_in_the_part_that_is_known(campaign):
    away, ada = Away(campaign), ids_by_name(campaign.table())["Ada"]
    away.make(Entry("duel", {}, {}, [], [["swap", ada], ["set", ada, "hp", 2]]))
    play_action(campaign, "damage", {"who": "Ada", "amount": "1"}, None)
    (logged,) = away.deliver()
    assert (logged.instead, titles(campaign)) == (None, ["Two devices changed Ada's HP."])
    assert "update dicetower" in Reporter(campaign).report(logged)["notes"][0]


@pytest.mark.parametrize(
    ("kind", "details"),
    [
        ("duel", {}),
        ("value", {"subject": ""}),
        ("late", {"what": "dawn"}),
        ("outcome", {"subject": "", "what": "save_owed"}),
        ("gap", []),
    ],
)
def test_a_kind_from_a_later_version_is_listed_and_can_be_settled(campaign, kind, details):
    entry = next(campaign.log()).entry
    conflict_rows.store(campaign, conflict_rows.ConflictRow(entry.id, kind, details))
    (conflict,) = open_conflicts(campaign)
    assert "update" in conflict.text
    settle(campaign, conflict.id)
    assert titles(campaign) == []


@pytest.fixture
def crossed(campaign):
    away = Away(campaign)
    for who in ("Ada", "Zoé", "Bailiff"):
        away.change("edit", "set", who, "hp", 1)
        play_action(campaign, "damage", {"who": who, "amount": "2"}, None)
    away.deliver()


@pytest.mark.usefixtures("crossed")
def test_the_command_lists_and_settles(run):
    run("edit who=Ada name=Adèle")
    assert run("conflicts").splitlines()[:4] == [
        "   1  Two devices changed Adèle's HP.",
        "        laptop: Adèle: Damage, 2 damage (Adèle: HP 4→2)",
        "        Otter: set HP to 1",
        "        Now: HP 1",
    ]
    assert [each["id"] for each in run("conflicts --settle 2 --json")] == [1, 3]
    assert run("conflicts --settle all").startswith("Settled 2.\n")
    assert run("conflicts --json") == []


@pytest.mark.usefixtures("crossed")
@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("x", "number or all"),
        ("-1", "number or all"),
        ("1 --settle 9", "no open conflict numbered 9"),
    ],
)
def test_the_command_refuses_what_is_not_a_conflict(run, words, cause):
    assert cause in run(f"conflicts --settle {words}", 2)
    assert len(run("conflicts --json")) == 3


@pytest.mark.usefixtures("crossed")
def test_another_campaigns_conflicts_are_its_own(run):
    run("import --sample free")
    assert run("conflicts --json") == []
    assert "no open conflict" in run("conflicts --settle 1", 2)


def fixes(campaign):
    (conflict,) = open_conflicts(campaign)
    return conflict.id, {fix.key: fix for fix in conflict.cures}


@pytest.mark.parametrize(("also", "offered"), [([], True), ([["pounds", 99]], False)])
def test_undo_is_offered_only_if_the_conflict_shows_all_that_it_takes_back(campaign, also, offered):
    away, ada = Away(campaign), ids_by_name(campaign.table())["Ada"]
    edit(campaign, ada, {"hp": 1})
    away.make(Entry("edit", {"who": ada}, {}, [], [["set", ada, *x] for x in [["hp", 2], *also]]))
    away.deliver()
    assert ("undo" in fixes(campaign)[1]) == offered


def test_an_owed_save_takes_a_real_die_and_stays_settled_through_undo_and_redo(campaign):
    away, ada = Away(campaign), ids_by_name(campaign.table())["Ada"]
    amount = campaign.table()[ada]["hp"] - 1
    first = play_action(campaign, "damage", {"who": "Ada", "amount": str(amount)}, None)
    hit = {"hits": [[ada, 0, 0, amount, "damaged"]]}
    away.change("damage", "drain", "Ada", "hp", amount, "str", "dead", **hit)
    away.deliver()
    number, offered = fixes(campaign)
    assert offered["roll"].die == "d20"
    settle(campaign, number, "roll", "20")
    assert next(campaign.log(newest=True)).entry.dice == [[20, 20, 1]]
    campaign.undo(first.entry.id)
    assert "no longer due" in titles(campaign)[0]
    campaign.redo()
    assert titles(campaign) == []


@pytest.mark.parametrize("hidden_first", [True, False])
def test_a_hidden_namesake_gives_way(campaign, hidden_first):
    away = Away(campaign)
    hidden = {"hidden": "yes"} if hidden_first else {}
    play_action(campaign, "add-foe", {"name": "Thug", "hp": "1"} | hidden, None)
    sheet = {"name": "Thug", "side": "npc", "seat": 9} | ({} if hidden_first else {"hidden": True})
    away.make(Entry("add-foe", {}, {"names": ["Thug"]}, [], [["make", "+9", sheet]]))
    away.deliver()
    thugs = [each for each in campaign.table().values() if each["name"].startswith("Thug")]
    assert {each["name"]: "hidden" in each for each in thugs} == {"Thug": False, "Thug h1": True}
