"""Records in the order that they were written, in numbered files of about one flash block.

A cursor is a file's number and an offset in it, as one integer. Adding to a file costs littlefs an
erase, so each write goes first to slots: files so small that it keeps them in their folder's own
block. They already have their cursors, and are moved to the numbered files many at a time.
"""

from __future__ import annotations

import sys
from io import BytesIO
from struct import pack
from typing import TYPE_CHECKING

from micropython import const

from handheld.storage.records import DAMAGED, parse, read_some, size_of, write_file
from shared_rules.on_demand import on_demand

if TYPE_CHECKING:
    from collections.abc import Iterator

    from handheld.storage.records import Record

SPAN = const(1 << 14)  # The cursors of one file.
SLOTS = const(24)
HEAD = const(">IH")  # Twice the write's cursor, plus 1 unless it ends here; and that modulo CHECK.
HEAD_BYTES = const(6)
CHECK = const(65521)
_FILE_BYTES = const(4096)
_MOST_PIECES = const(6)  # A longer write is worth an erase.
# With what littlefs adds, a Pico's slot is one page. An ESP32 gives a block to any larger file.
_PIECE_BYTES = (220 if sys.platform == "rp2" else 128) - HEAD_BYTES


class Journal:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.first = self.end = 0
        self.slots: list[int] = []  # For each in use, the cursor of its write, or -1.

    def path(self, number: int) -> str:
        return f"{self.folder}/{number}"

    def slot_path(self, slot: int) -> str:
        """Returns a slot's path. The + sorts before any number, so littlefs finds it sooner."""
        return f"{self.folder}/+{slot}"

    def overflows(self, size: int) -> bool:
        """Returns whether that many more bytes need another file."""
        return 0 < self.end % SPAN > _FILE_BYTES - size

    def append(self, data: bytes) -> int:
        """Writes all of data or none of it, and returns its cursor."""
        start = (self.end // SPAN + 1) * SPAN if self.overflows(len(data)) else self.end
        pieces = -(-len(data) // _PIECE_BYTES)
        if pieces > _MOST_PIECES or len(self.slots) + pieces > SLOTS:
            try:
                self.flush(start, data)
            except Exception:
                # It may have begun a file, and then a slot with an earlier cursor would be stale.
                size = size_of(self.path(start // SPAN))
                if size >= 0:
                    self.end = max(self.end, start - start % SPAN + size)
                raise
        else:
            for piece in range(pieces):
                head, at = 2 * start + (piece < pieces - 1), piece * _PIECE_BYTES
                content = pack(HEAD, head, head % CHECK) + data[at : at + _PIECE_BYTES]
                write_file(self.slot_path(len(self.slots) + piece), content, "wb")
            self.slots += [start] * pieces
        self.end = start + len(data)
        return start

    @on_demand
    def held(self) -> list[int]:
        """Returns the cursor of each write that is in the slots."""
        return sorted({start for start in self.slots if start >= 0})

    @on_demand
    def records(self, start: int) -> list[Record]:
        """Returns the records of one write that is in the slots."""
        data = _read_slots(self, start)
        found = parse(BytesIO(data), 0, len(data), len(data))[0]
        return [(start + at, kind, body) for at, kind, body in found]

    @on_demand
    def flush(self, newest: int = -1, data: bytes = b"") -> None:
        """Moves what the slots hold to the files, and after it any data, at the cursor `newest`.

        The slots need no write to free them: one is stale once the files have passed its cursor.
        """
        held = self.held() + [newest] * bool(data)
        for number in sorted({start // SPAN for start in held}):
            end = number * SPAN + max(0, size_of(self.path(number)))
            with open(self.path(number), "ab") as file:
                for start in held:
                    if end <= start < (number + 1) * SPAN:
                        # Zeros stand for what damage has taken, so that the cursors stay true.
                        end += file.write(bytes(start - end))
                        end += file.write(data if start == newest else _read_slots(self, start))
        self.slots = []

    @on_demand
    def after(self, cursor: int) -> Iterator[Record]:
        """Yields each record's cursor, kind and body, from this cursor on."""
        starts = self.held() + [self.end]
        number, offset = divmod(max(cursor, self.first * SPAN), SPAN)
        while number * SPAN + offset < starts[0]:
            records, offset = read_some(self.path(number), offset)
            for at, kind, body in records:
                if number * SPAN + at < starts[0]:
                    yield number * SPAN + at, kind, body
            if not records:
                if size_of(self.path(number)) < 0:
                    yield number * SPAN, DAMAGED, b""
                number, offset = number + 1, 0
        for index in range(1, len(starts)):
            for record in self.records(starts[index - 1]) if starts[index] > cursor else ():
                if record[0] >= cursor:
                    yield record


def _read_slots(journal: Journal, start: int) -> bytes:
    """Returns the bytes of the write that has that cursor."""
    data, first = b"", journal.slots.index(start)
    for slot in range(first, first + journal.slots.count(start)):
        with open(journal.slot_path(slot), "rb") as file:
            data += file.read(256)[HEAD_BYTES:]
    return data
