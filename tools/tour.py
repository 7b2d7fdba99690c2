"""Works a simulated handheld as a person would: by reading its screen and pressing buttons."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from dicetower.sim.flash import CAPACITY, Flash
from dicetower.sim.handheld import Handheld

if TYPE_CHECKING:
    from pathlib import Path


class _SteadyFlash(Flash):
    def urandom(self, count: int) -> bytes:
        return bytes(count)


class Player(Handheld):
    """Its os.urandom is stuck, so the same presses give the same dice in every run."""

    def __init__(self, folder: Path, capacity: int = CAPACITY) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.pressed: list[str] = []
        super().__init__(_SteadyFlash(folder, capacity))

    def press(self, *keys: str) -> None:
        self.pressed += keys
        super().press(*keys)

    def screen(self) -> str:
        return "\n".join(self.text())

    def selected(self) -> str:
        found = re.search(r"\[(.*)\]", self.screen())
        return found[1] if found else ""

    def seek(self, key: str, pattern: str) -> None:
        """Presses a key until what is selected matches."""
        for _ in range(110):
            if re.search(pattern, self.selected()):
                return
            self.press(key)
        raise LookupError(f"{key} never reaches {pattern!r} on\n{self.screen()}")

    def pick(self, *labels: str) -> None:
        for label in labels:
            self.seek("down", "^[▶✓]?·?" + re.escape(label))
            self.press("ok")

    def menu(self, *labels: str) -> None:
        """Goes out to the main menu, and picks from there."""
        for _ in range(10):
            if "Undo last" in self.screen() and "History" in self.screen():
                break
            self.press("back")
        self.pick(*labels)

    def set(self, label: str, value: object, key: str = "right") -> None:
        self.seek("down", "^" + re.escape(label))
        self.seek(key, f"◀ {re.escape(str(value))} ▶")

    def enter(self, *faces: object) -> None:
        """Picks each from the grid, by the shortest way."""
        for face in faces:
            rows = [re.split(" {2}", re.sub(r"[][]", "", line)) for line in self.text()]
            here = next(at for at, line in enumerate(self.text()) if "[" in line)
            grid = [at for at, row in enumerate(rows) if all(map(_is_cell, row))]
            there = next(at for at in grid if str(face) in rows[at])
            self._step(grid.index(there) - grid.index(here), len(grid), "down", "up")
            row = rows[there]
            self._step(row.index(str(face)) - row.index(self.selected()), len(row), "right", "left")
            self.press("ok")

    def _step(self, distance: int, count: int, forward: str, backward: str) -> None:
        ahead = distance % count
        self.press(*([forward] * ahead if 2 * ahead <= count else [backward] * (count - ahead)))


def _is_cell(text: str) -> bool:
    return bool(re.fullmatch(r"-?\d+|X|skull|flame|target|Roll (it|all)", text))
