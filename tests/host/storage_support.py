"""Makes and inspects data folders."""

import re
import sqlite3
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path

from dicetower.campaign import catalog
from dicetower.db.database import open_database

DUMP = Path(__file__).resolve().parent.parent / "fixtures" / "laptop-1" / "dump.sql"
FILE = "dicetower.sqlite3"
PAGE = 4096


def format_1(folder, dump=DUMP):
    with closing(sqlite3.connect(folder / FILE)) as sql:
        sql.executescript(dump.read_text(encoding="utf-8"))
        sql.execute("PRAGMA journal_mode = WAL")
    return folder / FILE


def execute(folder, statement, *values):
    with closing(sqlite3.connect(folder / FILE, isolation_level=None)) as sql:
        return sql.execute(statement, values).fetchall()


def dump_of(path):
    with closing(sqlite3.connect(path)) as sql:
        return sql.execute("PRAGMA user_version").fetchone()[0], list(sql.iterdump())


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def bodies(folder):
    with open_database(folder) as database:
        return [logged.body for each in catalog.campaigns(database) for logged in each.log()]


def tables(folder):
    with open_database(folder) as database:
        return {each.id: each.table() for each in catalog.campaigns(database)}


@contextmanager
def serving(command):
    """The address of a tracker in a process of its own, which must print no complaint."""
    options = ["serve", "--no-discover", "--no-browser", "--http-port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, *options], **pipes) as server:
        try:
            yield re.search(r"http://\S+", server.stdout.readline())[0]
        finally:
            server.terminate()
            complaints = server.communicate(timeout=60)[1]
    assert complaints == ""
