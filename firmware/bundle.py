"""Lets `import` find the firmware's modules in one file, as each would take a block of flash.

That file is this module, compiled, with the rest after it: MicroPython reads compiled code only as
far as it goes, so it neither notices what follows nor needs a file of its own. After the modules
come a key for each path, in order, an offset for each, and how many bytes the keys take.

Nothing in the bundle can be imported yet, not even the stand-in for typing.
"""

import os
import sys
from binascii import crc32
from struct import pack, unpack

import vfs
from micropython import const

_FILE = const("bundle.mpy")
_MOUNT = const("/fw")  # Short, as each module's path stays on the heap.
_END = const(b"tower")
_TRAILER_BYTES = const(7)
_FROM_END = const(2)
_STATS = ((0x4000, 0, 0, 0, 0, 0, 0, 0, 0, 0), (0x8000, 0, 0, 0, 0, 0, 0, 0, 0, 0))  # Folder, file.


class Bundle:
    """As much of a filesystem as `import` uses."""

    def __init__(self) -> None:
        with open(_FILE, "rb") as file:
            file.seek(-_TRAILER_BYTES, _FROM_END)
            size, end = unpack(">H5s", file.read())
            if end != _END:
                raise ImportError("bundle.mpy is cut short. Copy it again")
            file.seek(-_TRAILER_BYTES - 2 * size, _FROM_END)
            self._keys = keys = file.read(size)
        # Where the keys of each first hex digit start. Searching them all adds 0.1 s to a start.
        starts: list[int] = []
        for at in range(0, size, 4):
            while len(starts) <= keys[at] >> 4:
                starts.append(at)
        self._starts = starts + [size] * (17 - len(starts))

    def mount(self, readonly: bool, mkfs: bool) -> None:
        """It is ready as it is."""

    def umount(self) -> None:
        """It keeps no file open."""

    def stat(self, path: str) -> tuple[int, ...]:
        # `import` takes any exception here for a missing file, even Ctrl-C. That is raised only at
        # a jump in the code, so there must be none.
        key = pack(">I", crc32(path.encode()))
        self._keys.index(key, self._starts[key[0] >> 4], self._starts[(key[0] >> 4) + 1])
        return _STATS[path.endswith(".mpy")]

    def open(self, path: str, mode: str) -> object:
        key = pack(">I", crc32(path.encode()))
        at = self._keys.index(key, self._starts[key[0] >> 4])
        file = open(_FILE, "rb")
        file.seek(at - len(self._keys) - _TRAILER_BYTES, _FROM_END)
        file.seek(unpack(">I", file.read(4))[0])
        return file


def mount() -> None:
    try:
        os.remove("dicetower.new")  # An update that was cut short must not take the rolls' room.
    except OSError:
        pass
    vfs.mount(Bundle(), _MOUNT)
    # Nothing else on flash is searched, so files that an earlier release left cannot win.
    sys.path[:] = [_MOUNT, ".frozen"]
