"""Reports to `dicetower flash` what is on the board, a fact to a line, and changes nothing.

It runs at the REPL of any MicroPython, however old, with nothing of the firmware to import. Text
goes in hex, so that no name on the board can be taken for anything else.
"""

import os
import sys
from binascii import hexlify
from hashlib import sha256
from struct import unpack

_FOLDER = 0x4000


def tell(kind: str, text: bytes, *numbers: int) -> None:
    print("fact", kind, "x" + hexlify(text).decode(), *numbers)


def size_of(path: str) -> int:
    """Returns a file's size, -1 for a folder, or -2 if nothing is there."""
    try:
        stat = os.stat(path)
    except OSError:
        return -2
    return -1 if stat[0] & _FOLDER else int(stat[6])


def tell_system() -> None:
    system = sys.implementation
    tell("machine", str(getattr(system, "_machine", sys.platform)).encode())
    tell("version", system.name.encode(), *system.version[:3])
    tell("bytecode", b"", getattr(system, "_mpy", 0) & 0xFF)
    try:
        sizes = os.statvfs(os.getcwd())
    except OSError:
        return  # It has no filesystem.
    # It counts each folder twice, so a full flash can have less than nothing, which may wrap.
    free = sizes[3] - (1 << 32) if sizes[3] > sizes[2] else sizes[3]
    tell("room", b"", sizes[1], sizes[1] * free)


def tell_size(path: str) -> None:
    if size_of(path) > -2:
        tell("file", path.encode(), size_of(path))


def tell_files(folders: tuple[str, ...]) -> None:
    """Reports the files at the top level, and all that are under these folders."""
    paths = list(os.listdir())
    while paths:
        path = paths.pop()
        tell_size(path)
        if size_of(path) == -1 and path.split("/")[0] in folders:
            paths += [path + "/" + name for name in os.listdir(path)]


def tell_start(path: str, most: int) -> None:
    if size_of(path) >= 0:
        tell("start", path.encode())
        with open(path, "rb") as file:
            for _ in range(most // 256):
                data = file.read(256)
                if data:
                    tell("data", data)


def tell_pieces(path: str) -> None:
    """A hash of each module of a whole bundle, so that those need not be sent again."""
    size = size_of(path)
    if size < 7:
        return
    with open(path, "rb") as file:
        file.seek(size - 7)
        keys, end = unpack(">H5s", file.read(7))
        index = size - 7 - 2 * keys
        if end != b"tower" or index < 0 or keys % 4:
            return
        file.seek(index + keys)
        starts = sorted(set(unpack(">%dI" % (keys // 4), file.read(keys)) + (0, index)))
        file.seek(0)
        for stop in [start for start in starts[1:] if start <= index] + [size]:
            start, digest = file.tell(), sha256()
            for at in range(start, stop, 1024):
                digest.update(file.read(min(1024, stop - at)))
            tell("piece", digest.digest()[:12], start, stop - start)
