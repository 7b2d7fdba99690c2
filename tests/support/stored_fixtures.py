"""Fixtures for a handheld and its laptop as a release left them, in the test module's FIXTURE."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from dicetower.db.database import open_database
from tests.support.simulated_pair import Laptop, WatchedPlayer


def handheld(fixture, folder):
    shutil.copytree(fixture / "data", folder / "data")
    return WatchedPlayer(folder)


@pytest.fixture
def player(request, tmp_path):
    return handheld(request.module.FIXTURE, tmp_path / "flash")


@pytest.fixture
def laptop(request, player, tmp_path):
    with closing(sqlite3.connect(tmp_path / "dicetower.sqlite3")) as sql:
        sql.executescript((request.module.FIXTURE / "laptop.sql").read_text(encoding="utf-8"))
    with open_database(tmp_path) as database:
        yield Laptop(database, player)
