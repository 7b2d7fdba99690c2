"""A handheld and its laptop, stopped in mid-fight with operations of version 2, open whole."""

from pathlib import Path

from dicetower.web import pending_roll
from shared_rules.state.changes import apply
from tests.support import stored_fixtures

player, laptop = stored_fixtures.player, stored_fixtures.laptop
FIXTURE = Path(__file__).resolve().parent.parent / "fixtures" / "operations-2"
LOGGED = ["Joined", "PCs first", "Success", "Used", "2 damage", "Removed"]


def test_the_entries_still_mean_what_they_meant(laptop):
    table, changes = {}, [each for logged in laptop.campaign.log() for each in logged.entry.changes]
    assert {"when", "tally", "remove"} <= {change[0] for change in changes}
    assert apply(table, changes) == []
    assert table == laptop.campaign.table()


def test_the_handheld_is_back_in_its_roll_its_series_and_its_fight(player, laptop):
    assert player.text()[1] == "Critical failure, X vs 3."
    player.pick("Keep it")
    player.press("ok")
    player.enter(3)
    player.press("ok")
    assert player.text()[0].startswith("Round 1")
    verdicts = [entry["verdict"] for entry in laptop.synced_log()]
    assert verdicts == [*LOGGED, "Success", "Failure", "Critical failure", "Success"]


def test_the_trackers_unfinished_roll_is_there(laptop):
    play = pending_roll.find(laptop.campaign).play
    assert (play.dice, play.advance(laptop.campaign.table()).dice[0].sides) == ([["c12", 2, 1]], 8)
