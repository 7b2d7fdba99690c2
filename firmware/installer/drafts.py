"""Writes files for `dicetower flash`, which sends this to the REPL and then calls it step by step.

A file is drafted, read back and only then renamed, so a cut leaves the old one or the new.
"""

import os
from binascii import a2b_base64, hexlify
from hashlib import sha256

_BLOCK = 1024


def hash_of(path: str) -> bytes:
    digest = sha256()
    with open(path, "rb") as file:
        for _ in range(0, os.stat(path)[6], _BLOCK):
            digest.update(file.read(_BLOCK))
    return hexlify(digest.digest())


class Draft:
    def __init__(self, path: str) -> None:
        self._path = path
        self._file = open(path, "wb")

    def add(self, encoded: bytes) -> None:
        self._file.write(a2b_base64(encoded))

    def copy(self, path: str, start: int, size: int) -> None:
        with open(path, "rb") as source:
            source.seek(start)
            for done in range(0, size, _BLOCK):
                self._file.write(source.read(min(_BLOCK, size - done)))

    def close(self) -> None:
        self._file.close()

    def verify(self, wanted: bytes) -> None:
        if hash_of(self._path) != wanted:
            os.remove(self._path)
            raise ValueError("what was written does not read back the same")
