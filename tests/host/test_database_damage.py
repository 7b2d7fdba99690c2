"""A damaged database says so in every command, and `dicetower repair` keeps what is left."""

import random
import shutil
import sqlite3
import sys
from contextlib import closing

import pytest
from storage_support import DUMP, FILE, PAGE, bodies, contents, execute, format_1, tables

from dicetower.campaign import catalog
from dicetower.campaign.party import edit_typed
from dicetower.campaign.repair.run import repair
from dicetower.campaign.samples import import_sample
from dicetower.campaign.sheet_conversion import ids_by_name
from dicetower.cli.main import main
from dicetower.db import handheld_notices
from dicetower.db.database import data_folder, open_database
from dicetower.play.actions import play_action

COMMANDS = ("roll d6", "do save who=Ada ability=str", "undo", "log", "export", "campaign list")
HIT = {"who": "Ada", "amount": "1"}


def play(database, rounds):
    campaign = catalog.current(database)
    ada = ids_by_name(campaign.table())["Ada"]
    for number in range(rounds):
        edit_typed(campaign, ada, {"hp": "4", "pounds": str(number + 100)})
        play_action(campaign, "damage", HIT, None)
        if number % 5 == 2:
            campaign.undo()


@pytest.fixture(scope="module")
def healthy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("healthy")
    with pytest.MonkeyPatch.context() as patch:  # The same bytes each time, so that seeds replay.
        patch.setattr("os.urandom", random.Random(1).randbytes)
        patch.setattr("time.time", lambda: 1_800_000_000)
        fill(folder)
    return folder


def fill(folder):
    with open_database(folder) as database, database.writing():
        import_sample(database, "exp")
        import_sample(database, "bastionland")
        play(database, 50)
        handheld_notices.keep(database, "Handy", handheld_notices.FAULT, b"MemoryError")
        database.sql.execute("INSERT INTO handhelds VALUES ('e660', '{\"name\": \"Handy\"}')")
        database.sql.execute("INSERT INTO folded VALUES ('c', 'HandyRunOne', 1, 2, 'gap')")
        database.sql.execute("INSERT INTO conflicts VALUES (7, 'c', 'e', 'kind', x'50', 1)")


@pytest.fixture
def home(healthy):
    shutil.copytree(healthy, data_folder(), dirs_exist_ok=True)
    return data_folder()


@pytest.fixture
def attempt(monkeypatch, capsys):
    """Runs a command line that may or may not meet the damage, and gives its complaint."""

    def attempt(line):
        monkeypatch.setattr(sys, "argv", ["dicetower", *line.split()])
        try:
            main()
        except SystemExit:
            return capsys.readouterr().err
        return capsys.readouterr().err

    return attempt


def overwrite(path, at, data):
    with path.open("r+b") as file:
        file.seek(at)
        file.write(data)


def page_of(path, data):
    """The last page that has it: a table's first page keeps a stale copy of its first rows."""
    return path.read_bytes().rindex(data) // PAGE


def rows(home):
    with closing(sqlite3.connect(home / FILE)) as sql:
        names = [
            name for (name,) in sql.execute("SELECT name FROM sqlite_master WHERE type='table'")
        ]
        return {name: set(sql.execute(f"SELECT * FROM {name}")) for name in names}


def test_a_healthy_database_is_left_as_it_is(run, home):
    before = contents(home)
    assert run("repair") == "The database is healthy. Nothing was changed.\n"
    assert contents(home) == before


@pytest.mark.parametrize("dump", [DUMP, *sorted(DUMP.parent.parent.glob("*/laptop.sql"))])
def test_a_healthy_database_in_an_older_format_is_not_even_upgraded(tmp_path, dump):
    before = format_1(tmp_path, dump).read_bytes()
    assert repair(tmp_path) is None
    assert (tmp_path / FILE).read_bytes() == before


def test_repair_refuses_when_there_is_no_database_or_one_in_use_or_a_newer_one(run, home):
    with open_database(home):
        assert "another dicetower has the database open" in run("repair", 2)
    execute(home, "PRAGMA user_version = 99")
    before = contents(home)
    assert "update dicetower" in run("repair", 1)
    assert contents(home) == before
    (home / FILE).unlink()
    assert "nothing to repair" in run("repair", 2)
    assert "Started" in run("import --sample exp")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("at", "data"),
    [(0, bytes(100)), (0, bytes(PAGE)), (16, b"\x02\x00"), (60, b"\xfe\x12"), (60, bytes(4))],
    ids=["header", "schema", "page size", "garbled format", "no format"],
)
def test_with_the_first_page_damaged_every_row_is_kept(run, home, at, data):
    before = rows(home)
    overwrite(home / FILE, at, data)
    damaged = (home / FILE).read_bytes()
    for line in (*COMMANDS, "import --sample exp", "sync --port loop://", "serve --no-discover"):
        assert "`dicetower repair`" in run(line, 1)
    assert "111 entries kept, none lost; sheets: 6 kept, 0 rebuilt" in run("repair")
    assert rows(home) == before
    assert (home / "damaged-1.sqlite3").read_bytes() == damaged


@pytest.mark.slow
@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE sheets SET body = x'5f'",
        "UPDATE sheets SET body = x'03'",
        "UPDATE sheets SET body = 7",
        "DELETE FROM sheets",
        "DROP TABLE sheets",
        "DELETE FROM campaigns",
        "UPDATE campaigns SET name = x'ff00'",
        "UPDATE entries SET effects = x'4101'",
        "UPDATE entries SET effects = 'text'",
        "UPDATE entries SET announced = x'03'",
        "UPDATE entries SET position = 'x' WHERE position = 9",
        "UPDATE entries SET hash = 5 WHERE position = 9",
        "UPDATE entries SET received = 'noon'",
        "UPDATE entries SET received = 1 << 60",
        "UPDATE entries SET origin = CAST(x'ff' AS TEXT), undone = 'no'",
        "UPDATE settings SET value = 'nothing' WHERE name = 'current'",
        "DELETE FROM settings",
    ],
)
def test_bad_values_in_sound_pages_lose_no_entry_and_no_sheet(run, attempt, home, damage):
    log, sheets = bodies(home), tables(home)
    execute(home, damage)
    for line in ("log", "export", "campaign list"):
        complaint = attempt(line)
        assert not complaint or "`dicetower repair`" in complaint
    assert "111 entries kept" in run("repair")
    assert (bodies(home), tables(home)) == (log, sheets)
    assert repair(home) is None
    assert sum(item["undone"] for item in run("log --json")) == 10


@pytest.mark.slow
def test_an_entry_that_still_reads_but_fails_its_hash_is_left_out(run, home):
    log, sheets = bodies(home), tables(home)
    body = next(body for body in log if body.endswith(b"\x0f\x69"))  # Pounds: 120.
    execute(home, "UPDATE entries SET body = ? WHERE body = ?", body[:-1] + b"\x6a", body)
    assert "110 entries kept, 1 lost; sheets: 6 kept" in run("repair")
    assert [each for each in log if each not in bodies(home)] == [body]
    assert tables(home) == sheets
    gaps = [item["why"] for item in run("log --json") if item["action"] == "gap"]
    assert gaps == [["The database was damaged. The sheets are kept"]]


@pytest.mark.slow
@pytest.mark.parametrize("data", [b"", b"x", b"not a database, " * 500])
def test_with_nothing_left_the_backup_is_used(run, data):
    home = data_folder()
    format_1(home)
    log, sheets = bodies(home), tables(home)
    run("roll d6")
    (home / FILE).write_bytes(data)
    for line in (*COMMANDS, "import --sample exp"):
        assert "`dicetower repair`" in run(line, 1)
    assert "Débts: 7 entries kept (7 from a backup), any later ones lost" in run("repair")
    assert (bodies(home), tables(home)) == (log, sheets)
    assert "* Débts" in run("campaign list")


def test_with_no_backup_either_it_says_so_and_earlier_damaged_files_stay(run, home):
    for number in (1, 2):
        (home / FILE).write_text(f"ruin {number}")
        assert "No campaign could be recovered" in run("repair")
    assert [file.read_text() for file in sorted(home.glob("damaged-*"))] == ["ruin 1", "ruin 2"]
    assert "Started" in run("import --sample exp")


@pytest.fixture
def killed(home, tmp_path):
    """The files as a killed process leaves them, and the log and sheets that they stand for."""
    with open_database(home) as database:
        play(database, 4)
        shutil.copytree(home, tmp_path / "killed")
    whole = bodies(home), tables(home)
    shutil.copytree(tmp_path / "killed", home, dirs_exist_ok=True)
    return whole


def test_a_whole_wal_is_no_damage(home, killed):
    assert repair(home) is None
    assert (bodies(home), tables(home)) == killed


def test_a_torn_last_commit_is_no_damage(home, killed):
    (home / f"{FILE}-shm").unlink()
    wal = home / f"{FILE}-wal"
    overwrite(wal, wal.stat().st_size - PAGE - 2000, b"torn")
    assert bodies(home) == killed[0][:-1]


@pytest.mark.slow
@pytest.mark.parametrize("at", [0, 17, 40, 3 * PAGE])
def test_the_commits_behind_damage_in_the_wal_are_kept(run, home, killed, at):
    overwrite(home / f"{FILE}-wal", at, b"garbled")
    (home / f"{FILE}-shm").unlink()
    before = contents(home)
    assert "-wal file" in run("roll d6", 1)
    assert contents(home) == before
    run("repair")
    assert (bodies(home), tables(home)) == killed
    assert (home / "damaged-1.sqlite3-wal").read_bytes() == before[f"{FILE}-wal"]


def test_a_missing_wal_is_noticed(run, healthy, home, killed):
    (home / f"{FILE}-wal").unlink()
    assert "`dicetower repair`" in run("log", 1)
    assert "some of them may be lost" in run("repair")
    assert bodies(home) == bodies(healthy)


def damage_at_random(path, dice):
    """Gives the pages that it has touched."""
    size = path.stat().st_size
    at, kind = dice.randrange(size), dice.choice(["cut", "zero", "garble", "garble", "flip"])
    if kind == "cut":
        path.write_bytes(path.read_bytes()[:at])
        return range(at // PAGE, size // PAGE)
    if kind == "flip":  # Most of a page's structure is at its start.
        at = at // PAGE * PAGE + dice.choice([dice.randrange(24), dice.randrange(PAGE)])
    length = min(size - at, 1 if kind == "flip" else dice.choice([8, 300, PAGE, 3 * PAGE]))
    overwrite(path, at, bytes(length) if kind == "zero" else dice.randbytes(length))
    return range(at // PAGE, (at + length - 1) // PAGE + 1)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(16))
def test_any_damage_ends_in_a_healthy_database_with_every_untouched_entry(attempt, home, seed):
    log = bodies(home)
    pages = {body: page_of(home / FILE, body) for body in log}
    touched = damage_at_random(home / FILE, random.Random(seed))
    for line in ("log", "export", "roll d6"):
        complaint = attempt(line)
        assert not complaint or "`dicetower repair`" in complaint
    repair(home)
    assert repair(home) is None
    untouched = [body for body in log if pages[body] not in touched]
    assert [body for body in bodies(home) if body in untouched] == untouched
    for line in ("log", "export"):
        complaint = attempt(line)
        assert not complaint or (not untouched and "no campaign yet" in complaint)
