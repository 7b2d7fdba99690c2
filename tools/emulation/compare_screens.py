"""Presses the same buttons on a simulated handheld and on the emulated one.

The simulator says what the screen reads, and the Pico's I2C bytes have to draw the same pixels.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from emulation.laptop import Failed
from tests.support.button_driver import Player

if TYPE_CHECKING:
    from pathlib import Path

    from emulation.pico import Pico

_PATIENCE_MS = 15_000
_LOOK_MS = 5


class ScreenComparison(Player):
    def __init__(self, folder: Path, pico: Pico) -> None:
        super().__init__(folder)
        self._pico = pico

    def press(self, *keys: str) -> None:
        for key in keys:
            super().press(key)
            self._pico.press(key)
            self.agree()

    def restart_both(self) -> None:
        self.restart()
        self._pico.restart()
        self.agree()

    def agree(self) -> None:
        for _ in range(0, _PATIENCE_MS, _LOOK_MS):
            if self._pico.panel.pixels() == self.pixels():
                return
            self._pico.run(_LOOK_MS)
        said = self._pico.received.decode(errors="replace")
        shown = picture(self._pico.panel.pixels())
        raise Failed(f"The Pico shows\n{shown}\ninstead of\n{self.screen()}\n{said}")

    def expect(self, words: str) -> None:
        if words not in self.screen():
            raise Failed(f"{words!r} is not on\n{self.screen()}")


def picture(pixels: bytes) -> str:
    rows = (
        "".join(" ▀▄█"[pixels[y // 8 * 128 + x] >> y % 8 & 3] for x in range(128))
        for y in range(0, 64, 2)
    )
    return "\n".join(rows)
