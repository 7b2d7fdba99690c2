"""The database's tables, as the steps that lead from an empty file to each format in turn.

A released step never changes. docs/reference/formats.md describes the tables.
"""

from __future__ import annotations

from hashlib import sha256
from typing import TYPE_CHECKING

from shared_rules.state.entry import unpack_entry

if TYPE_CHECKING:
    import sqlite3

    from shared_rules.state.entry import Entry

_STEPS = (
    (
        "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
        "CREATE TABLE campaigns (id TEXT PRIMARY KEY, name TEXT NOT NULL, game TEXT NOT NULL)",
        """CREATE TABLE entries (
            campaign TEXT NOT NULL, position INTEGER NOT NULL, id TEXT NOT NULL UNIQUE,
            body BLOB NOT NULL, effects BLOB NOT NULL, announced BLOB, hash BLOB NOT NULL,
            origin TEXT NOT NULL, received INTEGER NOT NULL, undone INTEGER NOT NULL DEFAULT 0,
            PRIMARY KEY (campaign, position))""",
        """CREATE TABLE sheets (
            campaign TEXT NOT NULL, id TEXT NOT NULL, body BLOB NOT NULL,
            PRIMARY KEY (campaign, id))""",
        """CREATE TABLE notices (
            id INTEGER PRIMARY KEY, origin TEXT NOT NULL, kind TEXT NOT NULL, body BLOB NOT NULL,
            received INTEGER NOT NULL, dismissed INTEGER NOT NULL DEFAULT 0,
            UNIQUE (origin, kind, body))""",
    ),
    (
        "ALTER TABLE entries ADD COLUMN instead BLOB",
        "ALTER TABLE entries ADD COLUMN undoes TEXT",
        "UPDATE entries SET undoes = undo_target(body)",
        "CREATE INDEX undos ON entries (undoes) WHERE undoes IS NOT NULL",
        "ALTER TABLE entries ADD COLUMN mark TEXT",
        "CREATE INDEX marks ON entries (mark) WHERE mark IS NOT NULL",
        """CREATE TABLE folded (
            campaign TEXT NOT NULL, run TEXT NOT NULL, first INTEGER NOT NULL,
            last INTEGER NOT NULL, gap TEXT NOT NULL, PRIMARY KEY (run, gap))""",
        """CREATE TABLE conflicts (
            id INTEGER PRIMARY KEY, campaign TEXT NOT NULL, entry TEXT NOT NULL,
            kind TEXT NOT NULL, details BLOB NOT NULL, settled INTEGER NOT NULL DEFAULT 0)""",
        "CREATE INDEX conflicts_by_entry ON conflicts (entry)",
        "CREATE INDEX open_conflicts ON conflicts (campaign) WHERE settled = 0",
        "CREATE TABLE handhelds (chip TEXT PRIMARY KEY, record TEXT NOT NULL)",
    ),
)
MARK_PREFIX = "mark-"
FORMAT = len(_STEPS)
LAST_FORMAT = 255  # A higher number is taken for damage, and not for a later version's.


def upgrade(sql: sqlite3.Connection, version: int) -> None:
    """Takes a database from that format, or from 0 for an empty one, inside a transaction."""
    sql.create_function("undo_target", 1, _undo_target)
    for step in _STEPS[version:]:
        for statement in step:
            sql.execute(statement)
    sql.execute(f"PRAGMA user_version = {FORMAT}")


def _undo_target(body: bytes) -> str | None:
    try:
        return unpack_entry(body).undoes()
    except ValueError:
        return None  # Damage is reported by whatever reads the entry.


def chain_hash(previous: bytes, body: bytes) -> bytes:
    """Returns an entry's hash, given that of the entry before it."""
    return sha256(previous + body).digest()[:8]


def kind_of(entry: Entry) -> str | None:
    """Returns the kind of mark that an entry is, or None. This is the `mark` column."""
    return entry.action.removeprefix(MARK_PREFIX) if entry.action.startswith(MARK_PREFIX) else None
