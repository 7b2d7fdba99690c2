"""On a full disk nothing is shown that was not saved, and nothing is lost."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager

import httpx
import pytest
from storage_support import FILE, bodies, dump_of, format_1, serving

from dicetower.db.database import data_folder, open_database
from dicetower.errors import StorageError
from dicetower.sim.cable import sync

pytestmark = pytest.mark.slow

FULL = "the disk is full, so nothing was saved"
limits = pytest.mark.skipif(os.name == "nt", reason="Windows has no limit on a file's size")


def with_room(size):
    """A command in a process that can write no file past that size."""
    code = f"""
import resource
from dicetower.cli.main import main
resource.setrlimit(resource.RLIMIT_FSIZE, ({size}, resource.getrlimit(resource.RLIMIT_FSIZE)[1]))
main()"""
    return [sys.executable, "-B", "-c", code]


def cramped(size, line):
    command = [*with_room(size), *line.split()]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=60, check=False)


def assert_refused(done):
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert FULL in done.stderr


@pytest.fixture
def home(run):
    run("import --sample bastionland")
    run("roll d6")
    return data_folder()


@limits
@pytest.mark.parametrize(
    "line", ["roll d6", "do save who=Ada ability=str", "undo", "import --sample exp"]
)
@pytest.mark.parametrize("fails_at", ["opening", "committing"])
def test_a_command_says_so_and_shows_no_result(run, home, line, fails_at):
    before = bodies(home)
    if fails_at == "opening":
        assert_refused(cramped(0, line))
    else:
        with open_database(home):  # This keeps SQLite's working files in being.
            assert_refused(cramped(6000, line))
    assert bodies(home) == before
    run(line)
    assert len(bodies(home)) == len(before) + 1


@limits
@pytest.mark.parametrize("line", ["log --json", "export --format json"])
def test_reading_still_works(run, home, line):
    done = cramped(0, line)
    expected = run(line)
    assert json.loads(done.stdout) == (expected if "log" in line else json.loads(expected))


@limits
def test_a_first_campaign_can_be_started_once_there_is_room(run):
    assert_refused(cramped(0, "import --sample exp"))
    assert "Started" in run("import --sample exp")


@limits
def test_with_no_room_for_a_backup_the_old_format_stays_and_can_be_read():
    path = format_1(data_folder())
    before = dump_of(path)
    room = path.stat().st_size - 1
    assert_refused(cramped(room, "roll d6"))
    assert len(json.loads(cramped(room, "log --json").stdout)) == 7
    assert dump_of(path) == before
    assert not list(data_folder().glob("*backup*"))


@limits
def test_a_repair_with_no_room_changes_nothing(home):
    damaged = bytes(100) + (home / FILE).read_bytes()[100:]
    (home / FILE).write_bytes(damaged)
    assert_refused(cramped(40000, "repair"))
    assert (home / FILE).read_bytes() == damaged
    assert not list(home.glob("*draft*"))


@limits
def test_the_tracker_says_so_and_has_logged_just_what_it_showed(home):
    before = len(bodies(home))
    with open_database(home), serving(with_room(70000)) as url, httpx.Client(base_url=url) as web:
        campaign = f"/api/campaigns/{web.get('/api/campaigns').json()[0]['id']}"
        roll = {"action": "roll", "params": {"expr": "d6"}}
        replies = [web.post(f"{campaign}/play", json=roll) for _ in range(10)]
        shown = [reply for reply in replies if reply.is_success]
        assert 0 < len(shown) < 10
        assert {reply.status_code for reply in replies[len(shown) :]} == {503}
        assert FULL in replies[-1].json()["error"]
        assert web.get(f"{campaign}/sheets").is_success
    assert len(bodies(home)) == before + len(shown)


@contextmanager
def no_more_pages():
    with open_database(data_folder()) as database:
        database.sql.execute("PRAGMA max_page_count = 1")  # SQLite raises it to what is in use.
        yield database


def test_a_handhelds_entries_wait_until_there_is_room(player, laptop):
    laptop.start("bastionland")
    player.menu("Quick roll")
    player.press(*["ok"] * 60)
    with pytest.raises(StorageError, match=FULL), no_more_pages() as database:
        sync(player, database)
    saved = len(laptop.log())
    assert saved < 60
    assert laptop.sync().tally["received"] == 60 - saved
    assert len({entry["id"] for entry in laptop.synced_log()}) == len(laptop.log()) == 60
