"""Flash in memory. It behaves as dicetower.sim.flash does, and its power can be cut."""

from __future__ import annotations

import errno
import io
from functools import partial
from typing import TYPE_CHECKING

from dicetower.sim.flash import BLOCK

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from tests.support.sync_simulation.decisions import Decisions


class PowerCut(BaseException):
    """A simulated power cut. Its argument is the file that was being written."""


def _blocks(size: int) -> int:
    return max(1, -(-size // BLOCK))


class MemoryFlash:
    def __init__(
        self, decisions: Decisions, blocks: int, watch: Callable[[str, bytes], None]
    ) -> None:
        """Makes an empty flash. `watch` is called with whatever is committed."""
        self.files: dict[str, bytes] = {}
        self.folders: set[str] = set()
        self.fuse = 0  # The power goes at this many moments from now. Each write has two.
        self.powered = True
        self._decisions = decisions
        self.blocks = blocks
        self._watch = watch

    def _moment(self, name: str) -> None:
        self.fuse -= 1
        if self.fuse == 0 or not self.powered:
            self.powered = False
            raise PowerCut(name)

    def sizes(self) -> list[int]:
        """Returns the sizes of the files that take blocks, which a journal's slots do not."""
        return [len(data) for path, data in self.files.items() if "/+" not in path]

    def _free(self) -> int:
        used = len(self.folders) + sum(map(_blocks, self.sizes()))
        # Nobody here deletes a campaign for room, so a fifth would fill so small a flash for good.
        campaigns = sum(folder.count("/") == 2 for folder in self.folders)
        return max(0, self.blocks + 3 * max(0, campaigns - 4) - used)

    def _require(self, found: bool) -> None:
        if not found:
            raise OSError(errno.ENOENT, "ENOENT")

    def open(self, name: str, mode: str) -> io.BytesIO:
        if mode == "rb":
            self._require(name in self.files)
            return io.BytesIO(self.files[name])
        self._require(name.rpartition("/")[0] in self.folders)
        if name not in self.files:
            self._moment(name)
            self.files[name] = b""
        return _Writer(partial(self._commit, name, mode == "ab"))

    def _commit(self, name: str, append: bool, data: bytes) -> None:
        self._moment(name)
        held = self.files[name] if append else b""
        if _blocks(len(held) % BLOCK + len(data)) > self._free():
            raise OSError(errno.ENOSPC, "ENOSPC")
        self.files[name] = held + data
        self._watch(name, data)
        self._moment(name)

    def stat(self, name: str) -> tuple[int, ...]:
        self._require(name in self.files or name in self.folders)
        return (0, 0, 0, 0, 0, 0, len(self.files.get(name, b"")), 0, 0, 0)

    def statvfs(self, name: str) -> tuple[int, ...]:
        free = self._free()
        return (BLOCK, BLOCK, self.blocks, free, free, 0, 0, 0, 0, 255)

    def listdir(self, name: str) -> list[str]:
        self._require(name in self.folders)
        paths = (path.rpartition("/") for path in (*self.files, *self.folders))
        return sorted(last for folder, _, last in paths if folder == name)

    def ilistdir(self, name: str) -> Iterator[tuple[str]]:
        return ((found,) for found in self.listdir(name))

    def mkdir(self, name: str) -> None:
        self._moment(name)
        self.folders.add(name)
        self._moment(name)

    def remove(self, name: str) -> None:
        self._require(name in self.files)
        self._moment(name)
        del self.files[name]
        self._moment(name)

    def rmdir(self, name: str) -> None:
        self._require(name in self.folders)
        self._moment(name)
        self.folders.remove(name)
        self._moment(name)

    def rename(self, old: str, new: str) -> None:
        self.stat(old)
        self._moment(old)
        if old in self.folders:
            self.folders = self.folders - {old} | {new}
        for path in [path for path in self.files if f"{path}/".startswith(f"{old}/")]:
            self.files[new + path.removeprefix(old)] = self.files.pop(path)
        self._moment(new)

    def urandom(self, count: int) -> bytes:
        return self._decisions.noise(count)


class _Writer(io.BytesIO):
    def __init__(self, commit: Callable[[bytes], None]) -> None:
        super().__init__()
        self._commit = commit

    def __exit__(self, *error: object) -> None:
        self._commit(self.getvalue())
