"""Files of checksummed records, which is all that the handheld stores. See docs/formats.md."""

from __future__ import annotations

import os
from binascii import crc32
from struct import pack as pack_struct
from struct import unpack_from
from typing import TYPE_CHECKING

from shared_rules.packing import pack, unpack

if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

DAMAGED = 0  # Stands for bytes that are no record.
VALUE = 1
OWN = 2
HEARD = 3
MARK = 4
SHEET = 5
_START = b"\xd1"
_ENOENT = 2


def encode(kind: int, value: Any) -> bytes:
    body = pack(value)
    record = _START + pack_struct(">BH", kind, len(body)) + body
    return record + pack_struct(">I", crc32(record))


def scan(data: bytes) -> Iterator[tuple[int, int, bytes]]:
    """Each record's offset, kind and packed body. After damage it finds the next whole one."""
    at = 0
    while 0 <= at < len(data):
        if data[at] == _START[0] and at + 8 <= len(data):
            kind, length = unpack_from(">BH", data, at + 1)
            end = at + 4 + length
            if data[end : end + 4] == pack_struct(">I", crc32(memoryview(data)[at:end])):
                yield at, kind, data[at + 4 : end]
                at = end + 4
                continue
        yield at, DAMAGED, b""
        at = data.find(_START, at + 1)


def read_file(path: str, offset: int = 0) -> bytes:
    """A file that is not there reads as empty."""
    size = size_of(path) - offset
    if size <= 0:
        return b""
    with open(path, "rb") as file:
        file.seek(offset)
        data: bytes = file.read(size)  # With no size, the buffer would grow by copying.
    return data


def size_of(path: str) -> int:
    try:
        return int(os.stat(path)[6])
    except OSError as error:
        if error.args[0] != _ENOENT:
            raise
        return -1


def write_file(path: str, data: bytes, mode: str = "wb") -> None:
    with open(path, mode) as file:
        file.write(data)


def make_folder(path: str) -> None:
    if size_of(path) < 0:
        os.mkdir(path)


def save(path: str, value: Any) -> None:
    """Replaces a file of one value. A power cut leaves the old one or the new."""
    write_file(path + ".new", encode(VALUE, value))
    os.rename(path + ".new", path)


def load(path: str) -> Any:
    """The value that was saved, or None if it is missing or damaged."""
    for _, kind, body in scan(read_file(path)):
        if kind == VALUE:
            return unpack(body)
    return None
