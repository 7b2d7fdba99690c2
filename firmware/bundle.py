"""Imports the firmware's modules from one file, as each would otherwise take a block of flash.

That file is this module, compiled, with the rest after it: MicroPython reads compiled code only as
far as it goes. Each module starts with a count of those to load for it, itself the last, and for
each of them its number, its code's offset and its cost in heap. After the modules come where each
starts, a key for each that has a name, and the sizes of those two together and of the keys.

Modules go by number, because MicroPython would keep each name and path on the heap for ever. What
a module imports is loaded before it and not from within it, which spares the stack.

Nothing in the bundle can be imported yet, not even the stand-in for typing.
"""

import builtins
import gc
import io
import os
import sys
from binascii import crc32
from struct import pack, unpack

import vfs
from micropython import const

_MOUNT = const("/fw")
_END = const(b"tower")
_TRAILER_BYTES = const(9)
_FROM_END = const(2)
_BUFFER_SIZE = const(11)  # The request for how much to read at a time.
_LEAST_ROOM_BYTES = const(2000)
_STATS = {"/m.mpy": (0x8000,) * 10}  # A file, and there are no others.
_MODULES: "dict[object, object]" = sys.modules  # type: ignore[assignment]
_import = builtins.__import__


class _KeptOpen(io.IOBase):
    """A file that `import` cannot close. Opening one takes time, and a kilobyte in one piece."""

    def ioctl(self, request: int, argument: int) -> int:
        return 128 if request == _BUFFER_SIZE else 0


class Bundle:
    """A filesystem with one module, `m`, which is whichever is being loaded."""

    def __init__(self) -> None:
        self._file = file = open("bundle.mpy", "rb")
        self._reader = _KeptOpen()
        self._reader.readinto = file.readinto
        file.seek(-_TRAILER_BYTES, _FROM_END)
        self._index, size, end = unpack(">HH5s", file.read())
        if end != _END:
            raise ImportError("bundle.mpy is cut short. Copy it again")
        file.seek(-_TRAILER_BYTES - size, _FROM_END)
        self._keys = file.read(size)

    def load(self, name: "int | str", *how: object) -> object:
        """Replaces __import__. A dotted name returns that module, and not its package."""
        if name in _MODULES:
            return _MODULES[name]
        if isinstance(name, str):
            at = self._keys.find(pack(">I", crc32(name.encode()))) if "." in name else -1
            if at < 0:
                return _import(name, *how)  # type: ignore[arg-type]
            name = at // 4
        needs = () if name in _MODULES else self._needs(name)
        for at in range(0, len(needs), 3):
            if needs[at] not in _MODULES:
                room = gc.threshold()  # See module_loader.py.
                gc.threshold(max(room - needs[at + 2], min(room, _LEAST_ROOM_BYTES)))
                self._number = needs[at]
                self._file.seek(needs[at + 1])
                _MODULES[needs[at]] = _import("m")
        return _MODULES[name]

    def _needs(self, number: int) -> "tuple[int, ...]":
        file = self._file
        file.seek(4 * number - _TRAILER_BYTES - self._index, _FROM_END)
        file.seek(unpack(">I", file.read(4))[0])
        count = file.read(1)[0]
        return unpack(">" + "HIH" * count, file.read(8 * count))

    def mount(self, readonly: bool, mkfs: bool) -> None:
        """Does nothing, but `vfs.mount` calls it."""

    def umount(self) -> None:
        self._file.close()

    def stat(self, path: str) -> "tuple[int, ...]":
        # `import` takes any exception here for a missing file, even Ctrl-C. That is raised only at
        # a jump in the code, so there must be none.
        return _STATS[path]

    def open(self, path: str, mode: str) -> object:
        # Under its own name, the next import of `m` would find it. Its classes note the number.
        sys.modules.pop("m").__name__ = self._number  # type: ignore[assignment]
        return self._reader


def mount() -> None:
    try:
        os.remove("dicetower.new")  # An update that was cut short must not take the rolls' room.
    except OSError:
        pass
    bundle = Bundle()
    vfs.mount(bundle, _MOUNT)
    # Nothing else on flash is searched, so files that an earlier release left cannot win.
    sys.path[:] = [_MOUNT, ".frozen"]
    builtins.__import__ = bundle.load  # type: ignore[assignment]
