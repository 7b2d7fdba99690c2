"""Records in the order that they were written, in numbered files of about one flash block.

A cursor is a file's number and an offset in it, as one integer.
"""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from roller.store.records import read_file, scan, size_of, write_file

if TYPE_CHECKING:
    from collections.abc import Iterator

_SHIFT = 14
_OFFSET = (1 << _SHIFT) - 1
_FILE_BYTES = 4096


def file_of(cursor: int) -> int:
    return cursor >> _SHIFT


class Journal:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        numbers = [int(name) for name in os.listdir(folder) if name.isdigit()] or [0]
        self.first = min(numbers)
        self.end = self._end_of(max(numbers))

    def _path(self, number: int) -> str:
        return f"{self.folder}/{number}"

    def _end_of(self, number: int) -> int:
        return number << _SHIFT | min(_OFFSET, max(0, size_of(self._path(number))))

    def skip_past(self, cursor: int) -> None:
        """If the newest records have been lost, their cursors must not be used again."""
        if cursor > self.end:
            self.end = (file_of(cursor) + 1) << _SHIFT

    def append(self, data: bytes) -> int:
        """Writes all of data or none of it, and returns its cursor."""
        if self.end & _OFFSET and (self.end & _OFFSET) + len(data) > _FILE_BYTES:
            self.end = (file_of(self.end) + 1) << _SHIFT
        start = self.end
        try:
            write_file(self._path(file_of(start)), data, "ab")
        except OSError:
            self.end = self._end_of(file_of(start))
            raise
        self.end += len(data)
        return start

    def after(self, cursor: int) -> Iterator[tuple[int, int, bytes]]:
        """Each record's cursor, kind and body, from this cursor on."""
        cursor = max(cursor, self.first << _SHIFT)
        while cursor < self.end:
            number = file_of(cursor)
            for offset, kind, body in scan(read_file(self._path(number), cursor & _OFFSET)):
                yield cursor + offset, kind, body
            cursor = (number + 1) << _SHIFT

    def before(self, cursor: int) -> Iterator[tuple[int, int, bytes]]:
        """The records before this cursor, newest first."""
        for number in range(file_of(cursor), self.first - 1, -1):
            records = list(scan(read_file(self._path(number))))
            while records:
                offset, kind, body = records.pop()
                if number << _SHIFT | offset < cursor:
                    yield number << _SHIFT | offset, kind, body

    def drop_oldest(self, keep_from: int) -> bool:
        """Removes the oldest file, unless it reaches the cursor `keep_from`."""
        if self.first >= file_of(keep_from):
            return False
        if size_of(self._path(self.first)) >= 0:
            os.remove(self._path(self.first))
        self.first += 1
        return True
