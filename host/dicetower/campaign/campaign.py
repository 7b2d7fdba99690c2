"""Writes to a campaign's log, and keeps its sheets equal to the sum of the log's effects."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from dicetower.db.log import COLUMNS, Log, LoggedEntry, can_undo
from dicetower.db.schema import chain_hash, kind_of
from dicetower.user_input import unused_name
from shared_rules.engine.definitions import load_game
from shared_rules.errors import Refusal
from shared_rules.protocol.packing import pack
from shared_rules.state.entry import Entry, redo_entry, undo_entry, unpack_entry
from shared_rules.state.sheets import SHARED

if TYPE_CHECKING:
    from dicetower.merge.validate import ValidatedEntry
    from shared_rules.engine.definitions import Game
    from shared_rules.state.changes import Change, Effect
    from shared_rules.state.sheets import Table

LAPTOP = "laptop"


class Campaign(Log):
    """A log that can be written to."""

    def sign(self, entry: Entry) -> None:
        # Every command is a run of its own, so over the years two may draw the same run id.
        while not entry.id or self.body_of(entry.id):
            self.database.author.sign(entry, self.id, self.position())
        entry.name_newcomers()

    def record(self, entry: Entry) -> LoggedEntry:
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
        *,
        validated: ValidatedEntry | None = None,
    ) -> LoggedEntry:
        """Gives an entry the next position, and applies it to the table as that now stands.

        Given `instead`, it applies those changes in place of the entry's own. A caller that has
        unpacked and validated the body passes the result, so that neither is done twice.
        """
        entry = validated.entry if validated else unpack_entry(body)
        with self.database.writing():
            if not self._sql.execute("SELECT 1 FROM campaigns WHERE id = ?", (self.id,)).fetchone():
                raise Refusal(f"{self.name} has been deleted")
            # After a restore, an undo can come back before the entry that it takes back.
            undone = entry.can_be_undone() and self.undo_of(entry.id) is not None
            effects: list[Effect] = []
            if not undone and (entry.changes or instead):
                # A plain roll changes nothing, and starts faster without all of this.
                from dicetower.merge.merge_entry import merge_entry
                from dicetower.merge.validate import validate

                validated = validated or validate(entry, announced or [], self.game)
                table, effects, instead = merge_entry(self, validated, announced, instead)
                self._store_sheets(table, effects)
            shown = None if announced == effects else announced
            position, now = self.position() + 1, int(time.time())
            logged = LoggedEntry(
                position, body, entry, effects, shown, origin, now, undone, instead
            )
            self._insert(logged)
        return logged

    def _insert(self, logged: LoggedEntry) -> None:
        position, body, entry, effects, announced, origin, received, undone, instead = logged
        shown, applied = (None if each is None else pack(each) for each in (announced, instead))
        row = (position, body, pack(effects), shown, origin, received, undone, applied)
        chained = chain_hash(self.hash_at(position - 1) or b"", body)
        self._sql.execute(
            f"INSERT INTO entries ({COLUMNS}, campaign, id, hash, undoes, mark)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (*row, self.id, entry.id, chained, entry.target(), kind_of(entry)),
        )

    def undo(self, entry_id: str | None = None) -> LoggedEntry:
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

    def redo(self, entry_id: str | None = None) -> LoggedEntry:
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

    def _record_unless_renaming(self, entry: Entry) -> LoggedEntry:
        from dicetower.merge.duplicate_names import refuse_renaming

        logged = self.record(entry)
        refuse_renaming(self, logged.entry.id)
        return logged

    def _follow_name(self, name: str) -> None:
        """Renames the campaign to match its shared sheet, with a number if that name is taken."""
        query = "SELECT name FROM campaigns WHERE id != ?"
        self.name = unused_name(name, [each for (each,) in self._sql.execute(query, (self.id,))])
        self._sql.execute("UPDATE campaigns SET name = ? WHERE id = ?", (self.name, self.id))

    def _store_sheets(self, table: Table, effects: list[Effect]) -> None:
        """Saves the sheets that the effects have changed, and the campaign's name if they have."""
        for subject, field, old, new in effects:
            if (subject, field) == (SHARED, "name") and old and new:
                self._follow_name(new)
        for subject in {subject for subject, *_ in effects}:
            key = (self.id, subject)
            self._sql.execute("DELETE FROM sheets WHERE campaign = ? AND id = ?", key)
            if subject in table:
                body = pack(table[subject])
                self._sql.execute("INSERT INTO sheets VALUES (?, ?, ?)", (*key, body))


def game_of(campaign: Campaign) -> Game:
    if game := load_game(campaign.game):
        return game
    raise Refusal(f"this dicetower does not know the game {campaign.game!r}: update it")
