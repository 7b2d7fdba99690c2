"""Renaming a campaign, deleting one, and bringing it back."""

import io
import sys

import pytest
from storage_support import FILE, dump_of, execute

from dicetower.campaign import catalog
from dicetower.cli.main import main
from dicetower.db.database import data_folder, open_database
from dicetower.play.roll import finish
from shared_rules.engine.play import Play
from shared_rules.engine.roll_action import ROLL
from shared_rules.errors import Refusal


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def copy(run):
    """Where the current one of two campaigns will be kept."""
    for line in (
        "import exp.json",
        "import --sample bastionland --name bastionland",
        "roll d6 --dice 4",
    ):
        run(line)
    run("library notes Ada --set 'Owes the Bailiff'")
    return data_folder() / "deleted-bastionland-1.dicetower"


def names(run):
    return [each["name"] for each in run("campaign list --json")]


def test_a_new_name_is_logged_and_can_be_undone(run, copy):
    assert run("campaign rename BASTIONLAND 'The Debt'") == "Renamed bastionland to The Debt.\n"
    assert names(run) == ["exp", "The Debt"]
    with open_database(data_folder()) as database:
        assert catalog.current(database).table()[""]["name"] == "The Debt"
    run("undo")
    assert names(run) == ["exp", "bastionland"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("bastionland EXP", "already a campaign called"),
        ("bastionland ' '", "is empty"),
        (f"bastionland {'x' * 61}", "longer than 60"),
        ("nobody Friday", "no campaign is called"),
    ],
)
def test_a_bad_name_changes_nothing(run, copy, words, cause):
    before = dump_of(data_folder() / FILE)
    assert cause in run(f"campaign rename {words}", 2)
    assert dump_of(data_folder() / FILE) == before


def test_a_deleted_campaign_comes_back_beside_later_play(run, copy):
    log, party = run("log --json"), run("export")
    said = run("campaign delete bastionland --yes")
    assert f"kept as {copy}" in said
    assert "Now playing exp" in said
    assert execute(data_folder(), "SELECT * FROM settings WHERE value LIKE '%Owes%'") == []
    assert "healthy" in run("repair")
    run("roll d8")
    assert "Restored bastionland" in run(f"restore {copy}")
    assert (
        run("campaign list") == "  exp (exp, 2 entries)\n* bastionland (bastionland, 2 entries)\n"
    )
    assert (run("log --json"), run("export")) == (log, party)
    assert "Owes the Bailiff" in party
    assert "healthy" in run("repair")
    assert "here already" in run(f"restore {copy}", 2)


def test_the_laptop_knows_what_was_deleted_until_it_is_back(run, copy):
    with open_database(data_folder()) as database:
        campaign_id = catalog.current(database).id
        run("campaign delete bastionland --yes")
        assert catalog.deleted_name(database, campaign_id) == "bastionland"
        run(f"restore {copy}")
        assert catalog.deleted_name(database, campaign_id) is None


def test_a_namesake_has_its_own_copy_and_is_not_replaced(run, copy):
    run("campaign delete bastionland --yes")
    run("campaign new free --name bastionland")
    assert "Restored bastionland 2" in run(f"restore {copy}")
    assert "deleted-bastionland-2.dicetower" in run("campaign delete bastionland --yes")
    assert names(run) == ["exp", "bastionland 2"]


def test_the_last_campaign_can_be_deleted(run, copy):
    for name in names(run):
        run(f"campaign delete {name} --yes")
    assert "no campaign yet" in run("log", 2)
    run(f"restore {copy}")
    assert len(run("log --json")) == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("stdin", "cause"),
    [
        (io.StringIO("y\n"), "add --yes"),
        (Terminal("\n"), "not deleted"),
        (Terminal(), "not deleted"),
    ],
)
def test_deleting_needs_a_yes_from_a_terminal(run, copy, monkeypatch, capsys, stdin, cause):
    monkeypatch.setattr(sys, "stdin", stdin)
    monkeypatch.setattr(sys, "argv", ["dicetower", "campaign", "delete", "bastionland"])
    with pytest.raises(SystemExit, match="2"):
        main()
    assert cause in capsys.readouterr().err
    assert (names(run), copy.exists()) == (["exp", "bastionland"], False)
    monkeypatch.setattr(sys, "stdin", Terminal("Y\n"))
    assert "Delete bastionland (bastionland, 2 entries)?" in run("campaign delete bastionland")
    assert names(run) == ["exp"]


def test_nothing_is_deleted_if_its_copy_could_not_be_restored(run, copy):
    execute(data_folder(), "UPDATE entries SET hash = x'00' WHERE position = 2")
    assert "dicetower repair" in run("campaign delete bastionland --yes", 1)
    assert (names(run), copy.exists()) == (["exp", "bastionland"], False)


def test_a_roll_that_comes_too_late_is_refused(run, copy):
    with open_database(data_folder()) as database:
        campaign = catalog.current(database)
        run("campaign delete bastionland --yes")
        with pytest.raises(Refusal, match="has been deleted"):
            campaign.record(finish(Play(ROLL, {"expr": "d6"}), {}, None))
    assert "healthy" in run("repair")
