"""`dicetower doctor`."""

import os
import sqlite3
from contextlib import closing

import pytest
from pty_board import OLDER, PICO_USB, ROLLS, record

from dicetower.bridge import radio
from dicetower.db import handheld_notices
from dicetower.db.database import data_folder, open_database
from dicetower.db.paths import DATABASE
from dicetower.flash import permissions
from tests.support.paths import FIXTURES


def test_it_tells_a_handhelds_version_and_error_and_changes_nothing(dicetower, boards):
    image = boards.image(boards.older_files() | ROLLS | {"data/faults": record(["Oops\x1b[2J"])})
    boards.list_as(boards.plug_in(image), PICO_USB)
    said = dicetower("doctor", "--no-bluetooth")
    assert f"firmware {OLDER}" in said
    assert "`dicetower flash` updates it" in said
    assert "Oops" in said
    assert "\x1b" not in said
    files = boards.files(image)
    assert dicetower("doctor", "--no-bluetooth") == said
    assert boards.files(image) == files
    assert list(data_folder().iterdir()) == []


def test_it_gives_the_last_error_that_each_handheld_handed_over(dicetower, boards):
    with open_database(data_folder()) as database:
        for name, fault in (("Sam", b"first"), ("Kit", b"only"), ("Sam", b"second")):
            handheld_notices.keep(database, name, handheld_notices.FAULT, fault)
    said = dicetower("doctor", "--no-bluetooth")
    assert ["first" in said, "second" in said, "only" in said] == [False, True, True]


def test_it_neither_upgrades_a_database_nor_stops_at_a_damaged_one(dicetower, boards):
    path = data_folder() / DATABASE
    with closing(sqlite3.connect(path)) as sql:
        sql.executescript((FIXTURES / "laptop-1/dump.sql").read_text())
        sql.execute("PRAGMA user_version = 1")
    before = path.read_bytes()
    assert "from an earlier release" in dicetower("doctor", "--no-bluetooth")
    assert path.read_bytes() == before
    path.write_bytes(b"no database" * 100)
    assert "No USB serial port" in dicetower("doctor", "--no-bluetooth")


def test_it_says_why_there_is_no_bluetooth(dicetower, boards, monkeypatch):
    async def no_bus(self):
        raise FileNotFoundError

    monkeypatch.setattr(radio.Radio, "_scan_round", no_bus)
    monkeypatch.setattr("dicetower.flash.doctor._SCAN_S", 60)
    assert "D-Bus is not running" in dicetower("doctor")


@pytest.mark.parametrize(("members", "advice"), [([], "usermod -aG dialout sam"), (["sam"], "yet")])
def test_it_names_the_group_that_may_open_a_port(
    dicetower, boards, tmp_path, monkeypatch, members, advice
):
    import grp

    (port := tmp_path / "ttyACM0").touch()
    port.chmod(0o660)
    if not port.stat().st_gid:
        os.chown(port, -1, 20)
    boards.list_as(str(port), PICO_USB)
    monkeypatch.setattr(os, "access", lambda *_: False)
    monkeypatch.setattr(
        grp, "getgrgid", lambda gid: grp.struct_group(("dialout", "", gid, members))
    )
    monkeypatch.setenv("LOGNAME", "sam")
    assert advice in dicetower("doctor", "--no-bluetooth")


def test_it_warns_of_services_that_take_ports(dicetower, boards, tmp_path, monkeypatch):
    (tmp_path / "7").mkdir()
    (tmp_path / "7" / "comm").write_text("brltty\n")
    monkeypatch.setattr(permissions, "_PROCESSES", tmp_path)
    said = dicetower("doctor", "--no-bluetooth")
    assert "brltty is running" in said
    assert "ModemManager" not in said
