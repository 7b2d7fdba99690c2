"""A campaign's log: order, undo, and entries that meet a table that has moved on."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Timer

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dicetower.campaign import catalog
from dicetower.campaign.campaign import game_of
from dicetower.campaign.entry_json import Reporter
from dicetower.campaign.party import edit, export_party, import_party
from dicetower.campaign.sheet_conversion import ids_by_name
from dicetower.db import handheld_notices
from dicetower.db.database import open_database, scratch_database
from dicetower.db.log import can_undo
from dicetower.errors import StorageError
from dicetower.play.actions import play_action
from dicetower.play.params import read_params
from dicetower.play.roll import finish
from shared_rules.engine.play import Play
from shared_rules.errors import Refusal
from shared_rules.state.changes import apply, effects_between, enact
from shared_rules.state.entry import Author, Entry, undo_entry

BRAWL = {
    "game": "bastionland",
    "characters": [
        {"name": "Ada", "hp": 4, "str": 10},
        {"name": "Thug", "side": "npc", "hp": 5, "weapons": [{"name": "Pike", "damage": "d20"}]},
    ],
}
HIT = {"who": "Thug", "target": "Ada"}


@pytest.fixture
def database():
    with scratch_database() as database:
        yield database


@pytest.fixture
def campaign(database):
    return import_party(database, BRAWL, "Brawl")


def ada(campaign):
    sheet = export_party(campaign)["characters"][0]
    return sheet["hp"], sheet["str"]


def notes(campaign, logged):
    return Reporter(campaign).report(logged)["notes"]


def play_apart(campaign, name, given, dice):
    """Plays on a copy of the table as it is now. Calling the result delivers the entry."""
    before, action = campaign.table(), game_of(campaign).action(name)
    entry = finish(Play(action, read_params(action, given, before)), before, dice)
    Author("Handy", "RunOne").sign(entry, campaign.id, campaign.position())
    after = dict(before)
    apply(after, entry.changes)
    return lambda: campaign.append(entry.pack(), "Handy", effects_between(before, after))


def test_two_hits_made_apart_both_land_and_a_save_is_owed(campaign):
    deliver = play_apart(campaign, "attack", HIT, "3")
    play_action(campaign, "attack", HIT, "3")
    logged = deliver()
    assert ada(campaign) == (0, 8)
    assert notes(campaign, logged) == [
        "The table had moved on. The handheld showed Ada: HP 4→1.",
        "Ada owes a STR save against 8.",
    ]


def test_undoing_the_first_of_those_hits_leaves_the_second_as_if_alone(campaign):
    deliver = play_apart(campaign, "attack", HIT, "3")
    first = play_action(campaign, "attack", HIT, "3")
    deliver()
    campaign.undo(first.entry.id)
    assert ada(campaign) == (1, 10)


def test_the_last_hero_token_spent_twice_leaves_both_rolls_standing(database):
    party = {"game": "critical", "shared": {"hero_tokens": 1}, "characters": [{"name": "Rook"}]}
    campaign = import_party(database, party, "Shift")
    check = {"who": "Rook", "skill": "combat", "difficulty": "4", "hero": "yes"}
    deliver = play_apart(campaign, "check", check, "1,4")
    play_action(campaign, "check", check, "0,2")
    logged = deliver()
    assert [each.entry.result["outcome"] for each in campaign.log(1)] == ["failure", "success"]
    assert export_party(campaign)["shared"]["hero_tokens"] == 0
    assert notes(campaign, logged)[-1] == "The last Hero token was spent twice. Both rolls stand."


def test_an_entry_that_lands_as_announced_needs_no_note(campaign):
    deliver = play_apart(campaign, "attack", HIT, "6,1")
    play_action(campaign, "attack", {"who": "Ada", "target": "Thug"}, "2")
    assert notes(campaign, deliver()) == []


def test_undo_walks_back_one_entry_at_a_time_and_stops_at_the_import(campaign):
    parties = []
    for dice in ("4", "2,20", "19"):
        parties.append(export_party(campaign))
        play_action(campaign, "attack", HIT, dice)
    for party in reversed(parties):
        campaign.undo()
        assert export_party(campaign) == party
    with pytest.raises(Refusal, match="nothing to undo"):
        campaign.undo()
    assert [logged.undone for logged in campaign.log()] == [False] + [True] * 3 + [False] * 3


def test_the_same_undo_from_two_places_counts_once(campaign):
    first = play_action(campaign, "attack", HIT, "1")
    play_action(campaign, "attack", HIT, "2")
    campaign.undo(first.entry.id)
    assert campaign.record(undo_entry(first.entry)).effects == []
    assert ada(campaign) == (2, 10)
    with pytest.raises(Refusal, match="undone already"):
        campaign.undo(first.entry.id)


def test_an_entry_of_another_campaign_cannot_be_undone_from_this_one(database, campaign):
    hit = play_action(campaign, "attack", HIT, "1")
    other = import_party(database, BRAWL, "Other")
    with pytest.raises(Refusal, match="Other has no entry"):
        other.undo(hit.entry.id)
    other.record(undo_entry(hit.entry))
    assert (ada(campaign), campaign.find(hit.entry.id).undone) == ((3, 10), False)


@pytest.mark.slow
@settings(max_examples=60)
@given(
    st.lists(st.tuples(st.sampled_from(["hit", "heal", "undo"]), st.integers(1, 9)), max_size=14)
)
def test_the_table_is_always_the_standing_entries_and_the_sum_of_all_effects(steps):
    with scratch_database() as database:
        campaign = import_party(database, BRAWL, "Brawl")
        who = ids_by_name(campaign.table())["Ada"]
        for step, number in steps:
            if step == "hit":
                campaign.record(
                    Entry("x", {}, {}, [], [["drain", who, "hp", number, "str", "dead"]])
                )
            elif step == "heal":
                edit(campaign, who, {"hp": number, "max_hp": 9})
            else:
                log = list(campaign.log())
                campaign.record(undo_entry(log[number % len(log)].entry))
        replayed, summed = {}, {}
        for logged in campaign.log():
            enact(summed, logged.effects)
            if not logged.undone:
                apply(replayed, logged.entry.changes)
        assert campaign.table() == replayed == summed


def test_what_a_later_version_wrote_is_kept_and_reported(campaign):
    who = ids_by_name(campaign.table())["Ada"]
    logged = campaign.record(Entry("duel", {}, {}, [], [["swap", who], ["set", who, "hp", 2]]))
    assert ada(campaign) == (2, 10)
    assert campaign.find(logged.entry.id).entry.changes[0] == ["swap", who]
    assert "update dicetower" in notes(campaign, logged)[0]
    assert can_undo(logged)


def test_the_hash_stands_for_the_whole_log_up_to_there(campaign):
    assert (campaign.hash_at(0), campaign.hash_at(2)) == (b"", None)
    first = campaign.hash_at(1)
    play_action(campaign, "attack", HIT, "1")
    assert campaign.hash_at(1) == first != campaign.hash_at(2)


def test_a_notice_is_kept_once_until_it_is_dismissed(database):
    kept = [
        handheld_notices.keep(database, "Handy", handheld_notices.FAULT, b"Oops\x1b[2J\xff")
        for _ in range(2)
    ]
    (notice,) = handheld_notices.open_notices(database)
    assert kept == [True, False]
    assert (notice.title, notice.detail) == ("Handy reported an error", "Oops\ufffd[2J\ufffd")
    handheld_notices.dismiss(database, notice.id)
    assert handheld_notices.open_notices(database) == []


def test_writers_at_the_same_time_share_one_new_database(tmp_path):
    def start(folder):
        with open_database(folder) as database:
            return import_party(database, BRAWL, "Brawl").name

    for attempt in range(8):
        with ThreadPoolExecutor(4) as pool:
            names = set(pool.map(start, [tmp_path / str(attempt)] * 4))
        assert names == {"Brawl", "Brawl 2", "Brawl 3", "Brawl 4"}


def test_a_new_database_waits_for_whoever_else_is_making_it(tmp_path):
    path = tmp_path / "dicetower.sqlite3"
    with closing(sqlite3.connect(path, check_same_thread=False)) as other:
        other.execute("BEGIN IMMEDIATE")
        release = Timer(0.1, other.rollback)
        release.start()
        try:
            with open_database(tmp_path) as database:
                assert database.sql.execute("PRAGMA journal_mode").fetchone() == ("wal",)
        finally:
            release.join()


def test_writers_at_the_same_time_each_meet_the_table_as_the_last_left_it(tmp_path):
    def hit(_):
        with open_database(tmp_path) as database:
            return play_action(catalog.current(database), "attack", HIT, "1").entry.result[
                "outcome"
            ]

    with open_database(tmp_path) as database:
        import_party(database, BRAWL, "Brawl")
    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(hit, range(4))) == ["damaged"] * 3 + ["scar"]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ("PRAGMA user_version = 99", "update dicetower"),
        ("UPDATE entries SET body = x'4f'", "damaged at entry 1"),
        ("UPDATE sheets SET body = x'5f'", "damaged in a sheet"),
        ("DROP TABLE sheets", "no such table"),
    ],
)
def test_a_database_that_cannot_be_read_says_why(tmp_path, damage, cause):
    with open_database(tmp_path) as database:
        import_party(database, BRAWL, "Brawl")
        database.sql.execute(damage)

    def read():
        with open_database(tmp_path) as database:
            campaign = catalog.current(database)
            return campaign.table(), list(campaign.log())

    with pytest.raises(StorageError, match=cause):
        read()


def test_a_write_that_fails_halfway_leaves_nothing(campaign):
    campaign.database.sql.execute(
        "CREATE TRIGGER full BEFORE INSERT ON entries BEGIN SELECT raise(FAIL, 'disk full'); END"
    )
    with pytest.raises(sqlite3.Error, match="disk full"):
        play_action(campaign, "attack", HIT, "3")
    assert (ada(campaign), campaign.position()) == ((4, 10), 1)
