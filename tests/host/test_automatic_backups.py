"""Automatic backups, and what a repair or a restore does for the library and the GM's notes."""

import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest
from storage_support import FILE, PAGE, bodies, dump_of, execute, serving

from dicetower.campaign import automatic_backups
from dicetower.campaign.backup_files import last_library, list_automatic_backups
from dicetower.db.database import data_folder
from dicetower.db.json_settings import COPY

pytestmark = pytest.mark.slow

COMMAND = [sys.executable, "-m", "dicetower"]


@pytest.fixture
def home(run):
    run("import --sample bastionland --name bastionland")
    return data_folder()


def an_hour_passes(folder):
    for path in list_automatic_backups(folder):
        then = path.stat().st_mtime - automatic_backups.INTERVAL_S
        os.utime(path, (then, then))


def entries_in_each(folder):
    counts = []
    for path in list_automatic_backups(folder):
        with closing(sqlite3.connect(path)) as sql:
            counts += sql.execute("SELECT count(*) FROM entries").fetchone()
    return counts


def lose_the_settings(folder):
    ((page,),) = execute(folder, "SELECT rootpage FROM sqlite_master WHERE name = 'settings'")
    with (folder / FILE).open("r+b") as file:
        file.seek((page - 1) * PAGE)
        file.write(bytes(PAGE))


def own_npcs(run):
    found = run("library list --json")
    return {each["name"]: each["notes"] for each in found if not each["starter"]}


def test_a_command_that_changes_something_backs_up_at_most_hourly(run, home):
    run("edit debt=5")
    assert entries_in_each(home) == [1]
    an_hour_passes(home)
    for line in ("log", "roll d6"):
        run(line)
    run("edit debt=many", 2)
    assert entries_in_each(home) == [1]
    run("edit debt=6")
    assert entries_in_each(home) == [4, 1]
    run("edit debt=7")
    run(f"restore {list_automatic_backups(home)[0]}")
    assert len(bodies(home)) == 4


def test_a_clock_that_was_put_back_does_not_stop_them(run, home):
    os.utime(list_automatic_backups(home)[0], (time.time() + 10**7,) * 2)
    run("edit debt=5")
    assert entries_in_each(home) == [2, 1]


def test_the_tracker_backs_up_as_it_runs_and_as_it_stops(run, home):
    an_hour_passes(home)
    run("roll d6")
    with serving(COMMAND):
        for _ in range(600):
            if len(list_automatic_backups(home)) > 1:
                break
            time.sleep(0.1)
        run("roll d6")
    assert entries_in_each(home) == [3, 2, 1]


def test_the_newest_are_kept_and_the_last_of_each_of_some_days(home):
    list_automatic_backups(home)[0].unlink()
    for number in range(1, 21):
        (home / f"automatic-{number}-2020-01-{(number + 1) // 2:02}.dicetower").touch()
    (mine := home / "automatic-mine.dicetower").touch()
    assert automatic_backups.back_up(home) is None
    numbers = [int(path.name.split("-")[1]) for path in list_automatic_backups(home)]
    assert numbers == [21, 20, 19, 18, 16, 14, 12, 10]
    assert mine.exists()


def test_a_damaged_database_displaces_no_backup(run, home):
    run("roll d6")
    execute(home, "UPDATE entries SET hash = x'00' WHERE position = 1")
    an_hour_passes(home)
    before = {path: path.read_bytes() for path in home.glob("*dicetower")}
    for _ in range(automatic_backups.KEPT_NEWEST):
        assert "dicetower repair" in automatic_backups.back_up(home)
    done = subprocess.run([*COMMAND, "edit", "debt=5"], capture_output=True, text=True, check=True)
    assert "automatic backup failed" in done.stderr
    assert {path: path.read_bytes() for path in home.glob("*dicetower")} == before
    assert not list(home.glob(".*"))


def test_a_repair_brings_back_notes_and_npcs_as_of_their_last_change(run, home):
    run("library save Bailiff --as Clerk")
    assert automatic_backups.back_up(home) is None
    run("library delete Clerk")
    run("library notes Bailiff --set 'Takes bribes'")
    run("library save Bailiff --as Warden")
    lose_the_settings(home)
    assert "1 NPC (Warden) and your notes on 1 character" in run("repair")
    assert own_npcs(run) == {"Warden": "Takes bribes"}
    assert run("library notes Bailiff") == "Takes bribes\n"


def test_a_repair_passes_over_copies_that_are_damaged_too(run, home):
    run("library save Bailiff --as Clerk")
    for _ in range(2):
        assert automatic_backups.back_up(home) is None
    for path in (home / COPY, list_automatic_backups(home)[0]):
        path.write_bytes(path.read_bytes()[:PAGE])
    lose_the_settings(home)
    run("repair")
    assert own_npcs(run) == {"Clerk": ""}


def test_a_damaged_note_does_not_spoil_the_copy(run, home):
    run("library notes Ada --set 'Owes money'")
    execute(home, "UPDATE settings SET value = 'garbled' WHERE value LIKE '%Owes%'")
    run("library notes Bailiff --set 'Takes bribes'")
    run("repair")
    assert run("library notes Ada") + run("library notes Bailiff") == "Owes money\nTakes bribes\n"


@pytest.mark.parametrize("damaged", [False, True])
def test_a_restore_keeps_what_the_backup_lacks_and_says_so(run, home, tmp_path, damaged):
    run("library save Bailiff --as Clerk")
    run(f"backup {tmp_path / 'friday'}")
    run("library notes Bailiff --set 'Takes bribes'")
    run("library save Bailiff --as Clerk --replace")
    run("library save Bailiff --as Warden")
    if damaged:
        lose_the_settings(home)
    said = run(f"restore {tmp_path / 'friday'}")
    assert "Kept, as the backup lacks them: 1 NPC (Warden) and your notes on 1 character." in said
    assert "Put back as the backup has them: 1 NPC (Clerk)." in said
    assert own_npcs(run) == {"Clerk": "", "Warden": "Takes bribes"}
    assert run("library notes Bailiff") == "Takes bribes\n"
    assert last_library(home) == dict(
        execute(home, "SELECT * FROM settings WHERE name LIKE 'npc/%'")
    )


def test_a_library_with_no_campaign_is_kept_before_a_restore(run, home, tmp_path):
    run(f"backup {tmp_path / 'friday'}")
    run("library save Bailiff --as Clerk")
    run("campaign delete bastionland --yes")
    before = dump_of(home / FILE)
    run(f"restore {tmp_path / 'friday'}")
    assert dump_of(home / "before-restore-1.sqlite3") == before


def test_the_copy_of_the_library_only_adds(run, home, tmp_path, monkeypatch):
    run("library save Bailiff --as Clerk")
    monkeypatch.setenv("DICETOWER_HOME", str(tmp_path))
    run("campaign new bastionland")
    assert "Added 1 NPC (Clerk)." in run(f"restore {home / COPY}")
    assert (own_npcs(run), len(bodies(tmp_path))) == ({"Clerk": ""}, 1)
