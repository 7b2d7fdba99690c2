"""Finds the cause of a failure. SQLite's "disk I/O error" or a TypeError tells a user nothing."""

from __future__ import annotations

import errno
import os
import sqlite3
import tempfile
from typing import TYPE_CHECKING

from dicetower.db.integrity import examine, quick_check
from dicetower.db.paths import beside, size_of
from dicetower.errors import Damaged, DiskFull, StorageError
from shared_rules.errors import Refusal

if TYPE_CHECKING:
    from pathlib import Path

_NO_ROOM = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}
_NO_RIGHT = {errno.EACCES, errno.EPERM, errno.EROFS}
_FROM_THE_DISK = {sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY}
_PROBE_BYTES = 65536  # More than SQLite asks for at a time.
# What code does when a value that it has read is not of the kind that was stored.
_FROM_BAD_VALUES = (TypeError, ValueError, LookupError, AttributeError, ArithmeticError)


def explain(path: Path, sql: sqlite3.Connection | None, error: Exception) -> StorageError | None:
    """Returns the StorageError to raise in place of an error, or None if storage is sound."""
    if isinstance(error, sqlite3.Error):
        return _explain_sqlite(path, sql, error)
    if sql is None:
        return None
    if isinstance(error, Refusal):  # These are common, and the log may be long.
        cause = quick_check(sql)
    elif type(error) is StorageError:
        cause = examine(sql) and str(error)
    elif isinstance(error, _FROM_BAD_VALUES) or type(error) in (OSError, MemoryError):
        cause = examine(sql)
    else:
        return None
    return Damaged(path, cause) if cause else None


def _explain_sqlite(
    path: Path, sql: sqlite3.Connection | None, error: sqlite3.Error
) -> StorageError:
    if found := lack_of_room_or_right(path, error):
        return found
    code = _code(error)
    if code == sqlite3.SQLITE_BUSY:
        return StorageError(f"cannot use {path}: another program keeps it locked")
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or (sql and examine(sql)):
        return Damaged(path, str(error)[:120])
    if code == sqlite3.SQLITE_READONLY:  # The system allows writing, so the header forbids it.
        return Damaged(path, "its header is damaged")
    return StorageError(f"cannot use {path}: {error}")


def lack_of_room_or_right(path: Path, error: Exception) -> StorageError | None:
    code, folder = _code(error), path.parent
    if code == sqlite3.SQLITE_FULL:
        return DiskFull(folder)
    if code in _FROM_THE_DISK:
        error = _try_writing(path) or error
    if isinstance(error, OSError) and error.errno in _NO_ROOM:
        return DiskFull(folder)
    if isinstance(error, OSError) and error.errno in _NO_RIGHT:
        return StorageError(
            f"cannot write in the data folder {folder}: {error.strerror}. Nothing was changed"
        )
    if code in _FROM_THE_DISK:
        for file in (path, beside(path, "-wal"), beside(path, "-shm")):
            if file.exists() and not os.access(file, os.R_OK | os.W_OK):
                return StorageError(f"cannot use {file}: it is read-only. Nothing was changed")
    return None


def _code(error: Exception) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def _try_writing(path: Path) -> OSError | None:
    """Writes a test file to get the system's own error, which Python's sqlite3 hides."""
    try:
        with tempfile.TemporaryFile(dir=path.parent) as probe:
            # The limit may be on the size of one file.
            probe.seek(max(size_of(beside(path, end)) or 0 for end in ("", "-wal")))
            probe.write(os.urandom(_PROBE_BYTES))
            probe.flush()
            os.fsync(probe.fileno())
    except OSError as error:
        return error
    return None
