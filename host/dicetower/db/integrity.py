"""Checks a database from its pages up to the meaning of its rows, and changes nothing."""

from __future__ import annotations

import json
import sqlite3
from contextlib import closing
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from dicetower.db.schema import FORMAT, chain_hash, kind_of, upgrade
from shared_rules.protocol.packing import unpack
from shared_rules.state.changes import enact
from shared_rules.state.entry import unpack_entry
from shared_rules.state.sheets import read

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from shared_rules.state.changes import Effect
    from shared_rules.state.sheets import Table

_KINDS = {"TEXT": str, "INTEGER": int, "BLOB": bytes}
_LAST_TIME = 2**34  # The year 2514.
# Settings whose names start like this hold JSON, or nothing.
_JSON_SETTINGS = ("unfinished/", "played/", "npc/")


class Column(NamedTuple):
    name: str
    kind: type
    optional: bool
    is_rowid: bool


@cache
def layout() -> dict[str, list[Column]]:
    """Returns the columns of every table in the current format."""
    with closing(sqlite3.connect(":memory:")) as sql:
        upgrade(sql, 0)
        names = sql.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {name: _columns(sql, name) for (name,) in names}


def _columns(sql: sqlite3.Connection, table: str) -> list[Column]:
    rows = sql.execute(f"PRAGMA table_info({table})").fetchall()
    one_key = sum(bool(key) for *_, key in rows) == 1
    return [
        Column(name, _KINDS[kind], not (needed or key), one_key and key and kind == "INTEGER")
        for _, name, kind, needed, _, key in rows
    ]


def fits(table: str, values: Sequence[Any]) -> bool:
    """Whether these could be a row of that table."""
    columns = layout()[table]
    return len(values) == len(columns) and all(
        type(value) is column.kind or (value is None and column.optional)
        for column, value in zip(columns, values, strict=True)
    )


def is_readable(table: str, values: Sequence[Any]) -> bool:
    """Whether a row fits its table, and any JSON or packed value outside the log can be decoded."""
    if not fits(table, values):
        return False
    try:
        match table, values:
            case "settings", [name, value] if value and name.startswith(_JSON_SETTINGS):
                json.loads(value)
            case "handhelds", [_, record]:
                json.loads(record)
            case "conflicts", [_, _, _, _, details, *_]:
                unpack(details)
    except ValueError:
        return False
    return True


def is_time(value: Any) -> bool:
    return type(value) is int and 0 <= value < _LAST_TIME


def unpacked(blob: Any) -> Any:
    """Unpacks a value, or returns None if it cannot be unpacked."""
    try:
        return unpack(blob) if type(blob) is bytes else None
    except ValueError:
        return None


def is_effect(row: Any) -> bool:
    match row:
        case [str(), str(), _, _]:
            return True
    return False


def effects_in(blob: Any) -> list[Effect] | None:
    rows = unpacked(blob)
    return rows if type(rows) is list and all(map(is_effect, rows)) else None


def changes_in(blob: Any) -> list[Any] | None:
    rows = unpacked(blob)
    return rows if type(rows) is list and all(type(x) is list and x[1:] for x in rows) else None


def examine(sql: sqlite3.Connection) -> str | None:
    """Describes the first fault in the database, or returns None if it has none."""
    try:
        sql.rollback()
        sql.execute("BEGIN")  # Others may be writing.
        try:
            if sql.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                return "some of its pages are damaged"
            if sql.execute("PRAGMA user_version").fetchone() != (FORMAT,):
                return "its header is damaged"
            return _examine_rows(sql) or quick_check(sql) or _examine_logs(sql)
        finally:
            sql.rollback()
    except (sqlite3.Error, UnicodeError, MemoryError) as error:
        return _describe_damage(error)


def quick_check(sql: sqlite3.Connection) -> str | None:
    """Checks only that the campaigns can be found, which takes no longer as logs grow."""
    query = """SELECT 1 WHERE EXISTS (
        SELECT value FROM settings WHERE name = 'current' UNION SELECT campaign FROM sheets
        EXCEPT SELECT +id FROM campaigns NOT INDEXED)"""
    try:
        return "its list of campaigns is damaged" if sql.execute(query).fetchone() else None
    except (sqlite3.Error, UnicodeError) as error:
        return _describe_damage(error)


def _describe_damage(error: Exception) -> str | None:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_CANTOPEN):
        return None
    return str(error)[:120] if code else "some of its text is damaged"


def _examine_rows(sql: sqlite3.Connection) -> str | None:
    for table, columns in layout().items():
        names = ", ".join(column.name for column in columns)
        rows = sql.execute(f"SELECT {names} FROM {table}")
        if not all(is_readable(table, row) for row in rows):
            return f"a row of its table {table} is damaged"
    if not sql.execute("SELECT 1 FROM settings WHERE name = 'device'").fetchone():
        return "its settings are damaged"
    if sql.execute("SELECT campaign FROM entries EXCEPT SELECT id FROM campaigns").fetchone():
        return "it has entries that belong to no campaign"
    return None


def _examine_logs(sql: sqlite3.Connection) -> str | None:
    query = "SELECT * FROM entries WHERE campaign = ? ORDER BY position"
    names = [column.name for column in layout()["entries"]]
    for campaign, name in sql.execute("SELECT id, name FROM campaigns").fetchall():
        rows = (dict(zip(names, row, strict=True)) for row in sql.execute(query, (campaign,)))
        sheets = sql.execute("SELECT id, body FROM sheets WHERE campaign = ?", (campaign,))
        if fault := fault_in_log(rows, {subject: unpacked(body) for subject, body in sheets}):
            return f"{fault} of {name} is damaged"
    return None


def fault_in_log(rows: Iterable[dict[str, Any]], sheets: Table) -> str | None:
    """Names the first entry that breaks the hash chain, or a sheet that the effects contradict."""
    table: Table = {}
    previous = b""
    for position, row in enumerate(rows, 1):
        effects = effects_in(row["effects"])
        if (
            effects is None
            or not _is_sound(row)
            or (row["position"], row["hash"]) != (position, chain_hash(previous, row["body"]))
            or any(read(table, subject, field) != before for subject, field, before, _ in effects)
        ):
            return f"entry {position}"
        enact(table, effects)
        previous = row["hash"]
    return None if table == sheets else "a sheet"


def _is_sound(row: dict[str, Any]) -> bool:
    if not fits("entries", list(row.values())):
        return False
    try:
        entry = unpack_entry(row["body"])
    except ValueError:
        return False
    return (
        (row["id"], row["undoes"], row["mark"]) == (entry.id, entry.target(), kind_of(entry))
        and is_time(row["received"])
        and row["undone"] in (0, 1)
        and (row["announced"] is None or effects_in(row["announced"]) is not None)
        and (row["instead"] is None or changes_in(row["instead"]) is not None)
    )
