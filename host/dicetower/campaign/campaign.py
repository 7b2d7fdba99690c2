"""A campaign's log, and the table that is the sum of its effects."""

from __future__ import annotations

import time
from hashlib import sha256
from typing import TYPE_CHECKING, Any, NamedTuple

from dicetower.campaign.database import StorageError
from dicetower.campaign.marks import kind_of
from dicetower.campaign.stored_table import read_table
from dicetower.campaign.values import unused_name
from shared_rules.errors import Refusal
from shared_rules.protocol.packing import pack, unpack
from shared_rules.state.changes import effects_between
from shared_rules.state.entry import Entry, redo_entry, undo_entry, unpack_entry
from shared_rules.state.sheets import SHARED

if TYPE_CHECKING:
    from collections.abc import Iterator

    from dicetower.campaign.database import Database
    from dicetower.campaign.unseen import Unseen
    from shared_rules.state.changes import Change, Effect
    from shared_rules.state.sheets import Table

LAPTOP = "laptop"
_COLUMNS = "position, body, effects, announced, origin, received, undone, instead"


class Logged(NamedTuple):
    """An entry in its place.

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


def _logged(row: Any) -> Logged:
    position, body, effects, announced, origin, received, undone, instead = row
    try:
        shown, other = (None if each is None else unpack(each) for each in (announced, instead))
        entry, done = unpack_entry(body), unpack(effects)
    except ValueError as error:
        raise StorageError(f"the database is damaged at entry {position}: {error}") from error
    return Logged(position, body, entry, done, shown, origin, received, bool(undone), other)


def link(previous: bytes, body: bytes) -> bytes:
    """An entry's hash, from that of the entry before it."""
    return sha256(previous + body).digest()[:8]


class Campaign:
    def __init__(self, database: Database, campaign_id: str, name: str, game: str) -> None:
        self.database = database
        self.id = campaign_id
        self.name = name
        self.game = game
        self.blind_spots: dict[str, Unseen] = {}  # By device. See unseen.py.
        self._sql = database.sql

    def table(self) -> Table:
        try:
            return read_table(self)
        except ValueError as error:
            raise StorageError(f"the database is damaged in a sheet: {error}") from error

    def position(self) -> int:
        query = "SELECT max(position) FROM entries WHERE campaign = ?"
        return int(self._sql.execute(query, (self.id,)).fetchone()[0] or 0)

    def hash_at(self, position: int) -> bytes | None:
        """Stands for the whole log up to there; None if the log is shorter."""
        query = "SELECT hash FROM entries WHERE campaign = ? AND position = ?"
        row = self._sql.execute(query, (self.id, position)).fetchone()
        return row[0] if row else None if position else b""

    def log(self, after: int = 0, before: int = 2**62, *, newest: bool = False) -> Iterator[Logged]:
        """The entries between two positions, oldest first unless `newest`."""
        query = f"SELECT {_COLUMNS} FROM entries WHERE campaign = ? AND position > ?"
        query += " AND position < ? ORDER BY position" + (" DESC" if newest else "")
        return map(_logged, self._sql.execute(query, (self.id, after, before)))

    def find(self, entry_id: str) -> Logged | None:
        query = f"SELECT {_COLUMNS} FROM entries WHERE id = ? AND campaign = ?"
        row = self._sql.execute(query, (entry_id, self.id)).fetchone()
        return _logged(row) if row else None

    def body_of(self, entry_id: str) -> bytes | None:
        """The entry with that id in any campaign."""
        row = self._sql.execute("SELECT body FROM entries WHERE id = ?", (entry_id,)).fetchone()
        return row[0] if row else None

    def undos_and_redos(self, entry_id: str) -> list[Logged]:
        """Those that name that entry, oldest first."""
        # The plus keeps SQLite from scanning the campaign's whole log by its other index.
        query = f"SELECT {_COLUMNS} FROM entries WHERE undoes = ? AND +campaign = ?"
        return [_logged(row) for row in sorted(self._sql.execute(query, (entry_id, self.id)))]

    def undo_of(self, entry_id: str) -> Logged | None:
        """The undo that stands against that entry, unless a redo has come after it."""
        newest = self.undos_and_redos(entry_id)[-1:]
        return newest[0] if newest and newest[0].entry.undoes() else None

    def marks(self, *kinds: str) -> list[Logged]:
        """The marks of these kinds that stand, oldest first."""
        return self.marks_after(0, kinds)

    def marks_after(self, position: int, kinds: tuple[str, ...]) -> list[Logged]:
        """Those past a position, secret or not."""
        # The plus picks the index: the log's for its last entries, and the marks' for all of it.
        where = "+mark = ? AND campaign = ?" if position else "mark = ? AND +campaign = ?"
        query = f"SELECT {_COLUMNS} FROM entries WHERE {where} AND position > ? AND NOT undone"
        found = (self._sql.execute(query, (kind, self.id, position)) for kind in kinds)
        return [_logged(row) for row in sorted(row for rows in found for row in rows)]

    def marks_undone_after(self, position: int, kinds: tuple[str, ...]) -> list[int]:
        """The positions of the marks that entries past a position have undone or redone."""
        query = (
            "SELECT target.position, target.mark FROM entries AS undo"
            " CROSS JOIN entries AS target ON target.id = +undo.undoes"
            " WHERE undo.campaign = ? AND undo.position > ?"
        )
        return [at for at, kind in self._sql.execute(query, (self.id, position)) if kind in kinds]

    def sign(self, entry: Entry) -> None:
        # Every command is a run of its own, so over the years two may draw the same run id.
        while not entry.id or self.body_of(entry.id):
            self.database.author.sign(entry, self.id, self.position())
        entry.name_newcomers()

    def record(self, entry: Entry) -> Logged:
        """Logs something that happened on the laptop."""
        with self.database.writing():
            self.sign(entry)
            return self.append(entry.pack(), LAPTOP)

    def append(
        self,
        body: bytes,
        origin: str,
        announced: list[Effect] | None = None,
        instead: list[Change] | None = None,
    ) -> Logged:
        """Gives an entry the next position, and applies it to the table as that now stands.

        Given `instead`, it applies those changes in place of the entry's own.
        """
        entry = unpack_entry(body)
        with self.database.writing():
            if not self._sql.execute("SELECT 1 FROM campaigns WHERE id = ?", (self.id,)).fetchone():
                raise Refusal(f"{self.name} has been deleted")
            # After a restore, an undo can come back before the entry that it takes back.
            undone = entry.can_be_undone() and self.undo_of(entry.id) is not None
            effects: list[Effect] = []
            if not undone and (entry.changes or instead):
                # A plain roll changes nothing, and starts faster without all of this.
                from dicetower.campaign.arrival import arrive

                before = self.table()
                after, instead = arrive(self, entry, before, announced, instead)
                effects = effects_between(before, after)
                self._store_sheets(after, {effect[0] for effect in effects})
                for subject, field, old, new in effects:
                    if (subject, field) == (SHARED, "name") and old and new:
                        self._follow_name(new)
            position = self.position()
            chained = link(self.hash_at(position) or b"", body)
            shown = None if announced is None or announced == effects else pack(announced)
            other = None if instead is None else pack(instead)
            now = int(time.time())
            row = (position + 1, body, pack(effects), shown, origin, now, undone, other)
            self._sql.execute(
                f"INSERT INTO entries ({_COLUMNS}, campaign, id, hash, undoes, mark)"
                " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (*row, self.id, entry.id, chained, entry.target(), kind_of(entry)),
            )
        return _logged(row)

    def undo(self, entry_id: str | None = None) -> Logged:
        """Takes back one entry; by default the newest that still stands."""
        with self.database.writing():
            if entry_id is None:
                target = next(filter(can_undo, self.log(newest=True)), None)
                if target is None:
                    raise Refusal("there is nothing to undo")
            elif (target := self.find(entry_id)) is None:
                raise Refusal(f"{self.name} has no entry {entry_id!r}")
            elif not can_undo(target):
                why = "has been undone already" if target.undone else "cannot be undone"
                raise Refusal(f"that entry {why}")
            return self._record_unless_renaming(undo_entry(target.entry))

    def redo(self, entry_id: str | None = None) -> Logged:
        """Takes back an undo, named by its own id or its target's; by default the newest."""
        with self.database.writing():
            if entry_id is None:
                query = "SELECT undoes FROM entries WHERE undoes IS NOT NULL AND +campaign = ?"
                rows = self._sql.execute(query + " ORDER BY position DESC", (self.id,))
                targets = (self.find(each) for (each,) in rows)
                target = next((each for each in targets if each and self.can_redo(each)), None)
                if target is None:
                    raise Refusal("there is no undo to take back")
            elif (named := self.find(entry_id)) is None:
                raise Refusal(f"{self.name} has no entry {entry_id!r}")
            elif not (target := self.find(named.entry.undoes() or entry_id)) or not target.undone:
                raise Refusal("that entry is not undone, so there is nothing to redo")
            elif not self.can_redo(target):
                raise Refusal("that entry has been corrected or counted elsewhere, so stays undone")
            return self._record_unless_renaming(redo_entry(target.entry))

    def can_redo(self, logged: Logged) -> bool:
        """A corrected roll cannot come back, as it would count beside its correction."""
        if not logged.undone or logged.instead == []:
            return False
        return not any(
            "typo" in each.entry.params for each in self.undos_and_redos(logged.entry.id)
        )

    def _record_unless_renaming(self, entry: Entry) -> Logged:
        from dicetower.campaign.namesakes import refuse_renaming

        logged = self.record(entry)
        refuse_renaming(self, logged.entry.id)
        return logged

    def _follow_name(self, name: str) -> None:
        """Lists it under the name on its shared sheet."""
        query = "SELECT name FROM campaigns WHERE id != ?"
        self.name = unused_name(name, [each for (each,) in self._sql.execute(query, (self.id,))])
        self._sql.execute("UPDATE campaigns SET name = ? WHERE id = ?", (self.name, self.id))

    def _store_sheets(self, table: Table, subjects: set[str]) -> None:
        for subject in subjects:
            key = (self.id, subject)
            self._sql.execute("DELETE FROM sheets WHERE campaign = ? AND id = ?", key)
            if subject in table:
                body = pack(table[subject])
                self._sql.execute("INSERT INTO sheets VALUES (?, ?, ?)", (*key, body))


def can_undo(logged: Logged) -> bool:
    """One that something else has counted already has nothing to take back."""
    return not logged.undone and logged.entry.can_be_undone() and logged.instead != []
