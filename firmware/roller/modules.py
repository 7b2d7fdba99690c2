"""Lets go of code that is not in use, since all of it at once would not fit a small heap.

Code that is imported through `hold` stays until it is released. Any other, such as an import
inside a function, goes at the next sweep. A large heap is swept only when it has filled up, and
is got ready between presses.
"""

from __future__ import annotations

import gc
import sys
from typing import TYPE_CHECKING

from micropython import const

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from shared_rules.games.declare import Game

_ROOMY_BYTES = const(180_000)  # With this much, keeping code saves loading it again.
_NAMES_BYTES = const(155_000)  # A smaller heap is better off with the room, while it lasts.
_AMPLE_BYTES = const(220_000)
_SPARE_BYTES = const(45_000)
_NAMES_LATEST_BYTES = const(65_000)  # With less free, there may soon be no gap for their table.
_CLEARING_BYTES = const(42_000)
_LIVE_BYTES = const(130_000)
_LEAST_COLLECT_BYTES = const(4096)
_LEAST_LOADING_BYTES = const(1024)


class Modules:
    def __init__(self) -> None:
        gc.collect()
        free = gc.mem_free()
        self.tight, self._ample = free < _ROOMY_BYTES, free > _AMPLE_BYTES
        # The heap never compacts. Left to fill with garbage, it ends as live blocks with crumbs
        # in between, so it is collected early, and earlier still while code loads.
        self._collect_bytes = max(_LEAST_COLLECT_BYTES, (free - _LIVE_BYTES) // 3)
        share = 8 if self.tight else 5
        self._loading_bytes = max(_LEAST_LOADING_BYTES, (free - _LIVE_BYTES) // share)
        # Room is searched for from the start of the heap, so a press is much quicker with a gap
        # there. This keeps one clear until the code that will stay has been loaded beyond it.
        self._clearing = bytes(_CLEARING_BYTES * self._ample)
        self._names_due = free > _NAMES_BYTES
        self._held = list(sys.modules)
        self._game: Game | None = None
        self._ahead: Iterator[bool] | None = None
        self._weighed = 0  # How many modules there were when the heap last had enough to spare.

    def __enter__(self) -> None:
        """Makes room for code that is about to be imported, at no cost in stack."""
        self.sweep()
        if self.tight:
            gc.threshold(self._loading_bytes)

    def __exit__(self, *error: object) -> None:
        gc.threshold(self._collect_bytes)

    def hold(self, load: Callable[[str], Any], name: str) -> list[str]:
        """Keeps the modules that `load(name)` imports, until they are released.

        Holds are released in the opposite order, since a later one may use an earlier one's.
        """
        if not self.tight and name in sys.modules:
            return []
        with self:
            gc.threshold(self._loading_bytes)
            before = sys.modules.copy()
            load(name)
        added = [each for each in sys.modules if each not in before]
        self._held += added
        return added

    def release(self, names: list[str]) -> None:
        while names:
            self._held.remove(names.pop())

    def expect(self, game: Game | None) -> None:
        """A large heap loads what that game is most likely to need, before it is asked for."""
        self._game = game
        if not self.tight:
            from roller.likely import load_likely

            self._ahead = load_likely(game, self._free_bytes)

    def load_ahead(self) -> bool:
        """Loads one of those modules, or does what follows the last. Says whether it did any."""
        ahead, self._ahead = self._ahead, None
        for _ in ahead or ():
            self._ahead, self._weighed = ahead, len(sys.modules)
            return True
        if self._names_due:
            self._enlarge_names()
            return True
        if self._game and self._clearing:
            self._clearing = b""
            return True
        return False

    def _enlarge_names(self) -> None:
        from roller.names import enlarge_table

        self._names_due = False
        enlarge_table(self.tight)
        gc.threshold(self._collect_bytes)

    def get_to_work(self) -> None:
        """A press or a message cannot do with as little heap as loading ahead may have left."""
        if self._clearing and self._collect_bytes < _SPARE_BYTES * 2 // 3:
            self._clearing = b""

    def _free_bytes(self) -> int:
        return int(gc.mem_free() + len(self._clearing))

    def collect(self) -> None:
        """Between presses, so that most of them are over before another collection is due."""
        gc.collect()
        if self._names_due and not self.tight and self._free_bytes() < _NAMES_LATEST_BYTES:
            self._enlarge_names()  # Play has left no pause for it.
        if self._ample:
            # The rest has to stay untouched, or no gap would be left for a long message.
            self._collect_bytes = max(_LEAST_COLLECT_BYTES, gc.mem_free() * 2 // 3)
            gc.threshold(self._collect_bytes)

    def sweep(self, always: bool = False) -> None:
        count = len(sys.modules)
        if count == len(self._held):
            return
        if not (self.tight or always):
            if count == self._weighed:
                return
            # Even weighing takes time, so garbage is collected only if it may make the difference.
            free = gc.mem_free()
            if free < _SPARE_BYTES:
                gc.collect()
                free = gc.mem_free()
            if free >= _SPARE_BYTES:
                self._weighed = count
                return
            if self._clearing:
                self._clearing = b""
                gc.collect()
                return
        self._drop_unheld()
        gc.collect()  # At once, so that the next code fills the same place.
        if not always:
            self.expect(self._game)

    def _drop_unheld(self) -> None:
        self._weighed = 0
        for name in [name for name in sys.modules if name not in self._held]:
            module = sys.modules.pop(name)
            parent, _, last = name.rpartition(".")
            if getattr(sys.modules.get(parent), last, None) is module:
                delattr(sys.modules[parent], last)
