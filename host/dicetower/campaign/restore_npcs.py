"""Puts back the NPCs and notes that a database lacks, after a restore or a repair."""

from __future__ import annotations

import sqlite3
from contextlib import closing
from typing import TYPE_CHECKING, NamedTuple

from dicetower.campaign import catalog
from dicetower.db import json_settings

if TYPE_CHECKING:
    from pathlib import Path

    from dicetower.db.database import Database

_MOST_NAMED = 8


class Kept(NamedTuple):
    """The names of some of the library's NPCs, and a count of characters with notes."""

    npcs: list[str]
    notes: int

    def describe(self) -> str:
        """Returns words such as "2 NPCs (Rat, Thug) and your notes on 1 character", or ""."""
        names = ", ".join(self.npcs[:_MOST_NAMED]) + ", …" * (len(self.npcs) > _MOST_NAMED)
        npcs = f"{len(self.npcs)} NPC{'s' * (len(self.npcs) > 1)} ({names})"
        notes = f"your notes on {self.notes} character{'s' * (self.notes > 1)}"
        return " and ".join([npcs] * bool(self.npcs) + [notes] * bool(self.notes))


def rows_in(sql: sqlite3.Connection) -> dict[str, str]:
    """Returns the rows of the library and the notes, by name."""
    query = "SELECT name, value FROM settings WHERE name GLOB ? ORDER BY name"
    return dict(sql.execute(query, (json_settings.ALL + "*",)))


def rows_in_file(path: Path) -> dict[str, str] | None:
    """Returns a backup's rows of the library and the notes, or None if they cannot be read."""
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?immutable=1", uri=True)) as sql:
            is_whole = sql.execute("PRAGMA integrity_check(settings)").fetchall() == [("ok",)]
            rows = rows_in(sql)
    except (sqlite3.Error, UnicodeError, MemoryError):
        return None
    return rows if is_whole and all(map(json_settings.decode, rows.values())) else None


def add_missing(database: Database, rows: dict[str, str]) -> Kept:
    """Adds the missing rows, except notes of campaigns that are absent. Call it while writing."""
    here = rows_in(database.sql)
    known = tuple(f"{json_settings.NOTES}{each.id}/" for each in catalog.campaigns(database))
    missing = {
        name: row
        for name, row in rows.items()
        if json_settings.decode(row) and here.get(name) in (None, json_settings.DELETED)
        if name.startswith(known) or not name.startswith(json_settings.NOTES)
    }
    for name, row in missing.items():
        database.set_setting(name, row)
    return summary(missing)


def summary(rows: dict[str, str]) -> Kept:
    names = []
    for row in rows.values():
        match json_settings.decode(row):
            case {"values": {"name": str(name)}}:
                names.append(name)
    return Kept(names, sum(name.startswith(json_settings.NOTES) for name in rows))
