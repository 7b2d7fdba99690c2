"""One campaign on the handheld: its table, and how far the laptop has confirmed its journal.

Nothing in memory changes until the record of that change is on flash.
"""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from roller.store import checkpoint
from roller.store.habits import Habits
from roller.store.journal import Journal, file_of
from roller.store.records import DAMAGED, HEARD, MARK, OWN, encode
from shared_rules.packing import unpack
from shared_rules.refusal import Refusal
from shared_rules.table.changes import enact
from shared_rules.table.entry import unpack_entry
from shared_rules.table.sheets import read, write

if TYPE_CHECKING:
    from typing import Any

    from shared_rules.table.changes import Effect
    from shared_rules.table.entry import Entry
    from shared_rules.table.sheets import Table

_RESERVE_BYTES = 40 * 1024  # Kept free for the sync that makes room again.
_ENOSPC = 28
_FULL = "The handheld is full. Sync it with the laptop to make room"


class Ledger:
    def __init__(self, folder: str) -> None:
        self.journal = Journal(folder)
        self.table: Table = {}
        self.revision = 0  # Rises with every change that a screen might show.
        self.full = False
        self._measured = -1
        self._unsaved_mark = b""
        note, self.damaged = checkpoint.load(folder, self.table)
        known = note or {}
        self._saved: int = known.get("end", 0)
        self.confirmed: int = known.get("confirmed", 0)  # The laptop has what is before this.
        self.position: int = known.get("position", 0)
        self.hash: bytes = known.get("hash", b"")
        self.heard: int = known.get("heard", 0)  # The position of the newest entry of others'.
        self.waiting: int = known.get("waiting", 0)
        self.last_own: int = known.get("last_own", -1)
        self.habits = Habits(known.get("habits", []))
        self._replay()
        if self.damaged or (self.position and not note) or self._saved > self.journal.end:
            self.damaged = True
            self.journal.skip_past(self._saved)
            self.position, self.hash = 0, b""  # The laptop then sends the whole table.

    def _replay(self) -> None:
        for cursor, kind, body in self.journal.after(self._saved):
            if kind == OWN:
                packed, effects = unpack(body)
                self._take_in(cursor, unpack_entry(packed), effects)
            elif kind == HEARD:
                self.heard = unpack(body)[2]
            elif kind == MARK:
                self._take_mark(unpack(body))
            elif kind == DAMAGED:
                self.damaged = True

    def _take_in(self, cursor: int, entry: Entry, effects: list[Effect] | None) -> None:
        enact(self.table, effects or [])
        self.habits.note(entry)
        self.last_own = cursor
        self.waiting += 1

    def _take_mark(self, mark: list[Any]) -> None:
        self.confirmed, self.position, self.hash, patch = mark[:4]
        self.waiting = 0
        for subject, field, value in patch:
            write(self.table, subject, field, value)

    def _append(self, data: bytes) -> int:
        while True:
            try:
                start = self.journal.append(self._unsaved_mark + data) + len(self._unsaved_mark)
            except OSError as error:
                if error.args[0] != _ENOSPC:
                    raise
                if not self._drop_history():
                    raise Refusal(_FULL)
            else:
                self._unsaved_mark = b""
                return start

    def _drop_history(self) -> bool:
        return self.journal.drop_oldest(min(self.confirmed, self._saved))

    def require_room(self) -> None:
        if self.full:
            self._make_room()
        if self.full:
            raise Refusal(_FULL)

    def _make_room(self) -> None:
        while True:
            sizes = os.statvfs(self.journal.folder)
            self.full = sizes[1] * sizes[3] < _RESERVE_BYTES
            if not (self.full and self._drop_history()):
                return

    def record(self, made: list[tuple[Entry, list[Effect] | None]]) -> int:
        """Logs entries in one write, and returns the last one's cursor.

        Effects of None mean that the laptop has to work them out.
        """
        records = [encode(OWN, [entry.pack(), effects]) for entry, effects in made]
        cursor = self._append(b"".join(records))
        for index, (entry, effects) in enumerate(made):
            self._take_in(cursor, entry, effects)
            cursor += len(records[index])
        self.revision += 1
        return self.last_own

    def hear(self, items: list[list[Any]]) -> None:
        """Keeps others' entries, each [entry, effects, position], to show as history."""
        news = [item for item in items if item[2] > self.heard]
        if news:
            self.require_room()
            self._append(b"".join([encode(HEARD, item) for item in news]))
            self.heard = news[-1][2]
            self.revision += 1

    def settle(self, upto: int, position: int, digest: bytes, patch: list[list[Any]]) -> None:
        """Takes the laptop's word that it has everything, and the values that it arrived at."""
        patch = [row for row in patch if read(self.table, row[0], row[1]) != row[2]]
        mark = [upto, position, digest, patch]
        if patch:
            self._append(encode(MARK, mark))
            self.revision += 1
        else:
            # It rides on the next write, to spare an erase. If it is lost, entries are only
            # offered again.
            self._unsaved_mark = encode(MARK, mark)
        self._take_mark(mark)

    def stage(self, sheets: Table, first: bool) -> None:
        checkpoint.draft(self.journal.folder + checkpoint.LAPTOP_DRAFT, sheets, first)

    def adopt(self, upto: int, position: int, digest: bytes) -> None:
        """Like `settle`, but the staged sheets replace the table."""
        note = self._note()
        note.update({"confirmed": upto, "position": position, "hash": digest})
        note.update({"waiting": 0, "heard": position})
        checkpoint.commit(self.journal.folder, checkpoint.LAPTOP_DRAFT, note)
        self._saved, self._unsaved_mark, self.heard = self.journal.end, b"", position
        self._take_mark([upto, position, digest, []])
        self.table.clear()
        checkpoint.load(self.journal.folder, self.table)
        self.revision += 1

    def flush(self) -> None:
        if self._unsaved_mark:
            self._append(b"")

    def tidy(self) -> None:
        """The slow work, for when nobody is pressing anything."""
        number = file_of(self.journal.end)
        if number != self._measured:
            self._measured = number
            self._make_room()
            if number > file_of(self._saved) or self.damaged:
                checkpoint.draft(self.journal.folder + checkpoint.OWN_DRAFT, self.table, True)
                checkpoint.commit(self.journal.folder, checkpoint.OWN_DRAFT, self._note())
                self._saved, self._unsaved_mark, self.damaged = self.journal.end, b"", False

    def _note(self) -> dict[str, Any]:
        return {
            "end": self.journal.end,
            "confirmed": self.confirmed,
            "position": self.position,
            "hash": self.hash,
            "heard": self.heard,
            "waiting": self.waiting,
            "last_own": self.last_own,
            "habits": self.habits.rows,
        }
