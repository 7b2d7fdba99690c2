"""Reads a campaign's log and sheets."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from dicetower.errors import StorageError
from shared_rules.protocol.packing import unpack
from shared_rules.state.entry import Entry, unpack_entry

if TYPE_CHECKING:
    from collections.abc import Iterator

    from dicetower.db.database import Database
    from shared_rules.state.changes import Change, Effect
    from shared_rules.state.sheets import Table

COLUMNS = "position, body, effects, announced, origin, received, undone, instead"


class LoggedEntry(NamedTuple):
    """An entry with its position and effects in the log.

    `announced` is what its author showed, where that differs. `instead` has the changes that were
    applied in place of its own, if any were.
    """

    position: int
    body: bytes
    entry: Entry
    effects: list[Effect]
    announced: list[Effect] | None
    origin: str
    received: int
    undone: bool
    instead: list[Change] | None

    def changes(self) -> list[Change]:
        return self.entry.changes if self.instead is None else self.instead

    def shown_effects(self) -> list[Effect]:
        """Returns the effects as the entry's own device showed them."""
        return self.effects if self.announced is None else self.announced


def entry_from_row(row: Any) -> LoggedEntry:
    position, body, effects, announced, origin, received, undone, instead = row
    try:
        shown, other = (None if each is None else unpack(each) for each in (announced, instead))
        entry, done = unpack_entry(body), unpack(effects)
    except ValueError as error:
        raise StorageError(f"the database is damaged at entry {position}: {error}") from error
    return LoggedEntry(position, body, entry, done, shown, origin, received, bool(undone), other)


def can_undo(logged: LoggedEntry) -> bool:
    """Whether an entry can be undone. One that a gap or an ending has counted cannot."""
    return not logged.undone and logged.entry.can_be_undone() and logged.instead != []


class Log:
    """Reads one campaign's entries and sheets. `Campaign` adds the methods that write."""

    def __init__(self, database: Database, campaign_id: str, name: str, game: str) -> None:
        self.database = database
        self.id = campaign_id
        self.name = name
        self.game = game
        self.concurrent_cache: dict[str, Any] = {}  # By device. See merge/concurrent_entries.py.
        self._sql = database.sql

    def table(self) -> Table:
        try:
            return _read_table(self)
        except ValueError as error:
            raise StorageError(f"the database is damaged in a sheet: {error}") from error

    def position(self) -> int:
        query = "SELECT max(position) FROM entries WHERE campaign = ?"
        return int(self._sql.execute(query, (self.id,)).fetchone()[0] or 0)

    def hash_at(self, position: int) -> bytes | None:
        """Returns the hash of the log up to a position, or None if the log is shorter."""
        query = "SELECT hash FROM entries WHERE campaign = ? AND position = ?"
        row = self._sql.execute(query, (self.id, position)).fetchone()
        return row[0] if row else None if position else b""

    def log(
        self, after: int = 0, before: int = 2**62, *, newest: bool = False
    ) -> Iterator[LoggedEntry]:
        """Yields the entries between two positions, oldest first unless `newest`."""
        query = f"SELECT {COLUMNS} FROM entries WHERE campaign = ? AND position > ?"
        query += " AND position < ? ORDER BY position" + (" DESC" if newest else "")
        return map(entry_from_row, self._sql.execute(query, (self.id, after, before)))

    def find(self, entry_id: str) -> LoggedEntry | None:
        query = f"SELECT {COLUMNS} FROM entries WHERE id = ? AND campaign = ?"
        row = self._sql.execute(query, (entry_id, self.id)).fetchone()
        return entry_from_row(row) if row else None

    def body_of(self, entry_id: str) -> bytes | None:
        """Returns the packed entry with that id, from any campaign."""
        row = self._sql.execute("SELECT body FROM entries WHERE id = ?", (entry_id,)).fetchone()
        return row[0] if row else None

    def undos_and_redos(self, entry_id: str) -> list[LoggedEntry]:
        """Returns the undos and redos that name an entry, oldest first."""
        # The plus keeps SQLite from scanning the campaign's whole log by its other index.
        query = f"SELECT {COLUMNS} FROM entries WHERE undoes = ? AND +campaign = ?"
        return [
            entry_from_row(row) for row in sorted(self._sql.execute(query, (entry_id, self.id)))
        ]

    def undo_of(self, entry_id: str) -> LoggedEntry | None:
        """Returns an entry's newest undo, unless a redo has come after it."""
        newest = self.undos_and_redos(entry_id)[-1:]
        return newest[0] if newest and newest[0].entry.undoes() else None

    def marks(self, *kinds: str) -> list[LoggedEntry]:
        """Returns the marks of these kinds that stand, oldest first."""
        return self.marks_after(0, kinds)

    def marks_after(self, position: int, kinds: tuple[str, ...]) -> list[LoggedEntry]:
        """Returns the standing marks of these kinds past a position, secret or not."""
        # The plus picks the index: the log's for its last entries, and the marks' for all of it.
        where = "+mark = ? AND campaign = ?" if position else "mark = ? AND +campaign = ?"
        query = f"SELECT {COLUMNS} FROM entries WHERE {where} AND position > ? AND NOT undone"
        found = (self._sql.execute(query, (kind, self.id, position)) for kind in kinds)
        return [entry_from_row(row) for row in sorted(row for rows in found for row in rows)]

    def marks_undone_after(self, position: int, kinds: tuple[str, ...]) -> list[int]:
        """Returns the positions of the marks that entries past a position have undone or redone."""
        query = (
            "SELECT target.position, target.mark FROM entries AS undo"
            " CROSS JOIN entries AS target ON target.id = +undo.undoes"
            " WHERE undo.campaign = ? AND undo.position > ?"
        )
        return [at for at, kind in self._sql.execute(query, (self.id, position)) if kind in kinds]

    def can_redo(self, logged: LoggedEntry) -> bool:
        """Whether an entry can be redone. A corrected roll cannot, as it would count twice."""
        if not logged.undone or logged.instead == []:
            return False
        return not any(
            "typo" in each.entry.params for each in self.undos_and_redos(logged.entry.id)
        )


_LEAST_TO_CACHE = 50  # Sheets.
_MOST_TO_CATCH_UP = 200  # Entries.
_SHEETS = "SELECT id, body FROM sheets WHERE campaign = ?"


class _CachedTable(NamedTuple):
    position: int
    hash: bytes | None  # A restored backup or a rolled-back write leaves another log.
    table: Table
    live: set[str]  # The sheets that are read every time.


# Everyone who was ever removed leaves a sheet with their name, so in a long campaign these are
# nearly all of them. They are unpacked once, and again only when an entry has changed them.
_cache: dict[
    str, _CachedTable
] = {}  # By campaign. Threads share the values, so these never change.


def _read_table(campaign: Log) -> Table:
    """Returns the sheets in the order of their ids. Raises ValueError if one is damaged."""
    sql = campaign.database.sql
    with campaign.database.reading():
        query = "SELECT count(*) FROM sheets WHERE campaign = ?"
        (count,) = sql.execute(query, (campaign.id,)).fetchone()
        if count < _LEAST_TO_CACHE:
            return _read_all(campaign)
        position = campaign.position()
        table, read = _caught_up(campaign, position)
        if len(table) != count:
            table = read = _read_all(campaign)
        live = {subject for subject, sheet in read.items() if "removed" not in sheet}
        _cache[campaign.id] = _CachedTable(position, campaign.hash_at(position), table, live)
    return dict(table)


def _read_all(campaign: Log) -> Table:
    rows = campaign.database.sql.execute(_SHEETS, (campaign.id,))
    return {subject: unpack(body) for subject, body in rows}


def _caught_up(campaign: Log, position: int) -> tuple[Table, Table]:
    """Returns the cached table brought up to date, and the sheets that had to be read.

    Both are empty if the cache is of no use.
    """
    cached = _cache.get(campaign.id)
    if (
        cached is None
        or position - cached.position > _MOST_TO_CATCH_UP
        or campaign.hash_at(cached.position) != cached.hash
    ):
        return {}, {}
    query = "SELECT effects FROM entries WHERE campaign = ? AND position > ?"
    rows = campaign.database.sql.execute(query, (campaign.id, cached.position))
    changed = {subject for (effects,) in rows for subject, *_ in unpack(effects)}
    table, read = dict(cached.table), {}
    for subject in cached.live | changed:
        rows = campaign.database.sql.execute(f"{_SHEETS} AND id = ?", (campaign.id, subject))
        if row := rows.fetchone():
            read[subject] = unpack(row[1])
        else:
            table.pop(subject, None)
    has_newcomers = any(subject not in table for subject in read)
    table |= read
    return dict(sorted(table.items())) if has_newcomers else table, read
