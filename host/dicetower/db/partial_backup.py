"""Writes a partial backup, which has only some of the rows. Restoring one adds what it holds."""

from __future__ import annotations

import sqlite3
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from dicetower.db.diagnose import lack_of_room_or_right
from dicetower.db.paths import replacing
from dicetower.db.schema import upgrade
from dicetower.errors import StorageError

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

    from dicetower.db.database import Database

_PARTIAL = "partial"  # The setting that tells it from a whole backup.


@contextmanager
def writing_partial(database: Database, path: Path) -> Iterator[sqlite3.Connection]:
    """Yields an empty database to fill, which then replaces the file."""
    try:
        with replacing(path, private=True) as draft, closing(sqlite3.connect(draft)) as copy:
            copy.execute("PRAGMA journal_mode = OFF")
            copy.execute("PRAGMA synchronous = OFF")  # `replacing` syncs it once, at the end.
            upgrade(copy, 0)
            rows = [("device", database.author.device), (_PARTIAL, "yes")]
            copy.executemany("INSERT INTO settings VALUES (?, ?)", rows)
            yield copy
            copy.commit()
    except OSError as error:
        raise lack_of_room_or_right(path, error) or StorageError(
            f"cannot write {path}: {error.strerror}"
        ) from error


def is_partial(backup: sqlite3.Connection) -> bool:
    return bool(backup.execute("SELECT 1 FROM settings WHERE name = ?", (_PARTIAL,)).fetchone())
