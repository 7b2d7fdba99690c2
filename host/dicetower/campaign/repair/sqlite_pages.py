"""Reads rows straight from the pages of an SQLite file, however little of it is left.

SQLite needs the header, the schema and every page on the way to a row. This needs only the row's
own page. The layout is that of https://www.sqlite.org/fileformat.html.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from collections.abc import Iterator

_INDEX_BRANCH, _TABLE_BRANCH, _INDEX_LEAF, _TABLE_LEAF = 2, 5, 10, 13
_FILE_HEADER = 100
_INTEGER_BYTES = (0, 1, 2, 3, 4, 6, 8)


class Cell(NamedTuple):
    page: int
    rowid: int
    values: list[Any]


class Pages:
    def __init__(self, data: bytes, size: int, newer: dict[int, bytes]) -> None:
        self._size = size
        starts = range(0, len(data), size)
        self._pages = {at // size + 1: data[at : at + size] for at in starts} | newer

    def in_use(self) -> list[int]:
        """Lists the pages that are not free. Free pages still hold rows that were deleted."""
        free: set[int] = set()
        first = self._pages.get(1, b"")
        trunk = int.from_bytes(first[32:36]) if first.startswith(b"SQLite format 3\0") else 0
        while trunk in self._pages and trunk not in free:
            page = self._pages[trunk]
            count = int.from_bytes(page[4:8])
            if count > self._size // 4:
                break
            free |= {trunk, *(int.from_bytes(page[8 + 4 * n : 12 + 4 * n]) for n in range(count))}
            trunk = int.from_bytes(page[:4])
        return sorted(self._pages.keys() - free)

    def leaves(self, root: int, *, of_index: bool = False) -> tuple[set[int], bool]:
        """Returns the pages that hold a table's rows, and whether its whole tree was readable."""
        leaves: set[int] = set()
        leaf, branch = (_INDEX_LEAF, _INDEX_BRANCH) if of_index else (_TABLE_LEAF, _TABLE_BRANCH)
        seen, todo, whole = set(), [root], True
        while todo:
            number = todo.pop()
            kind, page, offsets = self._parse(number)
            if number in seen or kind not in (leaf, branch) or len(page) < self._size:
                whole = False
            elif kind == leaf:
                leaves.add(number)
            else:
                offsets.append(_header_at(number) + 8)
                todo += [int.from_bytes(page[at : at + 4]) for at in offsets]
            seen.add(number)
        return leaves, whole

    def rows(self, number: int) -> Iterator[Cell | None]:
        """Yields a page's rows, with None for each that cannot be read."""
        kind, page, offsets = self._parse(number)
        for at in offsets if kind == _TABLE_LEAF else ():
            try:
                length, start = _varint(page, at)
                rowid, start = _varint(page, start)
                yield Cell(number, rowid, _record(self._payload(page, start, length)))
            except (ValueError, LookupError):
                yield None

    def keys(self, number: int) -> Iterator[list[Any] | None]:
        """Yields an index page's keys, each with its rowid, or None for one that cannot be read."""
        kind, page, offsets = self._parse(number)
        for at in offsets if kind in (_INDEX_LEAF, _INDEX_BRANCH) else ():
            try:
                length, start = _varint(page, at if kind == _INDEX_LEAF else at + 4)
                yield _record(page[start : start + length])
            except (ValueError, LookupError):
                yield None

    def _parse(self, number: int) -> tuple[int, bytes, list[int]]:
        page, at = self._pages.get(number, b""), _header_at(number)
        if len(page) < at + 12:
            return 0, page, []
        kind, count = page[at], int.from_bytes(page[at + 3 : at + 5])
        first = at + (12 if kind in (_INDEX_BRANCH, _TABLE_BRANCH) else 8)
        places = range(first, min(first + 2 * count, len(page)), 2)
        return kind, page, [int.from_bytes(page[place : place + 2]) for place in places]

    def _payload(self, page: bytes, at: int, length: int) -> bytes:
        """Reads a row's bytes, following its chain of overflow pages if it is long."""
        most, least = self._size - 35, (self._size - 12) * 32 // 255 - 23
        local = length if length <= most else least + (length - least) % (self._size - 4)
        local = local if local <= most else least
        data, following = page[at : at + local], page[at + local : at + local + 4]
        seen = set()
        while length > local and len(data) < length and following not in seen:
            seen.add(following)
            more = self._pages[int.from_bytes(following)]
            data, following = data + more[4:], more[:4]
        if len(data) < length:
            raise ValueError("a row is cut short")
        return data[:length]


def _header_at(number: int) -> int:
    return _FILE_HEADER if number == 1 else 0


def _varint(data: bytes, at: int) -> tuple[int, int]:
    value = 0
    for place in range(at, at + 8):
        value = value << 7 | data[place] & 127
        if data[place] < 128:
            return value, place + 1
    return value << 8 | data[at + 8], at + 9


def _record(data: bytes) -> list[Any]:
    end, at = _varint(data, 0)
    values, start = [], end
    while at < end:
        kind, at = _varint(data, at)
        length = (kind - 12) // 2 if kind > 11 else (*_INTEGER_BYTES, 8, 0, 0, 0, 0)[kind]
        values.append(_value(kind, data[start : start + length]))
        start += length
    if start != len(data) or not values:
        raise ValueError("not a row")
    return values


def _value(kind: int, data: bytes) -> Any:
    """Decodes one column. A float reads as null, since no column holds floats."""
    if kind > 11:
        return data.decode(errors="replace") if kind % 2 else data
    if kind in (8, 9):
        return kind - 8
    return int.from_bytes(data, signed=True) if 0 < kind < len(_INTEGER_BYTES) else None
