"""Tells who has the database open, even when it is too damaged for SQLite to say.

The lock file is an empty SQLite database, because SQLite has shared and exclusive locks that
work between threads and processes on every system, and that end when their holder is killed.
"""

from __future__ import annotations

import sqlite3
from contextlib import closing, contextmanager, suppress
from typing import TYPE_CHECKING

from dicetower.db.paths import LOCK, PATIENCE_S
from dicetower.errors import StorageError

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path


@contextmanager
def shared(folder: Path) -> Iterator[None]:
    """Holds the shared lock, after waiting for any repair. If locking fails, goes on without it."""
    sql = None
    try:
        try:
            sql = sqlite3.connect(folder / LOCK, timeout=PATIENCE_S, isolation_level=None)
            sql.execute("BEGIN")
            sql.execute("PRAGMA schema_version")
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise StorageError("the database is being repaired: try again soon") from error
        yield
    finally:
        if sql:
            sql.close()


@contextmanager
def alone(folder: Path, patience_s: float) -> Iterator[bool]:
    """Takes the exclusive lock and yields True, or yields False if the database is in use."""
    with closing(sqlite3.connect(folder / LOCK, timeout=patience_s, isolation_level=None)) as sql:
        try:
            sql.execute("PRAGMA journal_mode = MEMORY")  # It has to work on a full disk.
            sql.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_NOTADB:
                (folder / LOCK).write_bytes(b"")  # Garbled, so nobody can be holding it.
                sql.execute("BEGIN EXCLUSIVE")
            elif error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
        yield sql.in_transaction


def forget(folder: Path) -> None:
    with suppress(OSError):
        (folder / LOCK).unlink()
