"""Reports to `dicetower flash` what is on the board, a fact to a line, and changes nothing.

It runs at the REPL of any MicroPython, however old, with nothing of the firmware to import. Text
goes in hex, so that no name on the board can be taken for anything else.
"""

import os
import sys
from binascii import hexlify
from hashlib import sha256

_FOLDER = 0x4000


def report(kind: str, text: bytes, *numbers: int) -> None:
    print("fact", kind, "x" + hexlify(text).decode(), *numbers)


def size_of(path: str) -> int:
    """Returns a file's size, -1 for a folder, or -2 if nothing is there."""
    try:
        stat = os.stat(path)
    except OSError:
        return -2
    return -1 if stat[0] & _FOLDER else int(stat[6])


def report_system() -> None:
    system = sys.implementation
    report("machine", str(getattr(system, "_machine", sys.platform)).encode())
    report("version", system.name.encode(), *system.version[:3])
    report("bytecode", b"", getattr(system, "_mpy", 0) & 0xFF)
    try:
        sizes = os.statvfs(os.getcwd())
    except OSError:
        return  # It has no filesystem.
    # It counts each folder twice, so a full flash can have less than nothing, which may wrap.
    free = sizes[3] - (1 << 32) if sizes[3] > sizes[2] else sizes[3]
    report("room", b"", sizes[1], sizes[1] * free)


def report_size(path: str) -> None:
    if size_of(path) > -2:
        report("file", path.encode(), size_of(path))


def report_files(folders: tuple[str, ...]) -> None:
    """Reports the files at the top level, and all that are under these folders."""
    paths = list(os.listdir())
    while paths:
        path = paths.pop()
        report_size(path)
        if size_of(path) == -1 and path.split("/")[0] in folders:
            paths += [path + "/" + name for name in os.listdir(path)]


def report_start(path: str, most: int) -> None:
    if size_of(path) >= 0:
        report("start", path.encode())
        with open(path, "rb") as file:
            for _ in range(most // 256):
                data = file.read(256)
                if data:
                    report("data", data)


def report_hash(path: str) -> None:
    if size_of(path) >= 0:
        digest = sha256()
        with open(path, "rb") as file:
            for _ in range(0, size_of(path), 1024):
                digest.update(file.read(1024))
        report("hash", digest.digest())
