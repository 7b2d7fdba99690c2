"""Stores what handhelds send that has no place in a log: their errors, and unusable entries."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING, NamedTuple

from dicetower.user_input import printable

if TYPE_CHECKING:
    from dicetower.db.database import Database

FAULT = "fault"
CLASH = "clash"
UNREADABLE = "unreadable"
NOT_ITS_OWN = "not its own"
UNDO_IN_GAP = "undo in gap"
GAPS_OVERLAP = "gaps overlap"
REPLACED = "replaced"
KEPT = "kept"
_TITLES = {
    FAULT: "reported an error",
    CLASH: "sent an entry whose id belongs to a different one; it is kept, but not applied",
    UNREADABLE: "sent an entry that cannot be read; it is kept, but not applied",
    NOT_ITS_OWN: "is a player's, and undid another's entry; that is kept, but not applied",
    UNDO_IN_GAP: "sent an undo or redo that a gap in the log kept from counting: check the sheets",
    GAPS_OVERLAP: "gave up some of the same entries as a copy of it or a repair: check the sheets",
    REPLACED: "had sheets that the log does not add up to. Check what has changed on it",
    KEPT: "had other sheets than this laptop. They are kept here as a campaign of their own",
}


class Notice(NamedTuple):
    id: int
    title: str
    detail: str
    received: int


def keep(database: Database, origin: str, kind: str, body: bytes) -> bool:
    """Stores a notice unless it is there already, and returns whether it is new."""
    query = "INSERT OR IGNORE INTO notices (origin, kind, body, received) VALUES (?, ?, ?, ?)"
    return database.sql.execute(query, (origin, kind, body, int(time.time()))).rowcount > 0


def open_notices(database: Database) -> list[Notice]:
    query = "SELECT id, origin, kind, body, received FROM notices WHERE NOT dismissed ORDER BY id"
    return [
        Notice(number, f"{origin} {_TITLES.get(kind, kind)}", _detail(kind, body), received)
        for number, origin, kind, body, received in database.sql.execute(query)
    ]


def _detail(kind: str, body: bytes) -> str:
    is_text = kind in (FAULT, REPLACED, KEPT)
    return printable(body.decode(errors="replace").strip()) if is_text else body.hex()


def dismiss(database: Database, notice_id: int) -> None:
    database.sql.execute("UPDATE notices SET dismissed = 1 WHERE id = ?", (notice_id,))
