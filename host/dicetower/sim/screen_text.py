"""Reads the screen as text, by watching the firmware draw. A board has no heap to spare for it."""

from __future__ import annotations

from itertools import groupby
from typing import Any, NamedTuple


class Text(NamedTuple):
    y: int
    x: int
    words: str
    selected: bool
    width: int
    height: int


class Reader:
    def __init__(self) -> None:
        self.texts: list[Text] = []

    def watch(self, module: Any) -> None:
        """Wraps the drawing functions of a firmware module that has just been imported."""
        if module.__name__ == "handheld.ui.font":
            draw = module.Font.draw

            def noting(font: Any, frame: Any, text: str, x: int, y: int, color: int = 1) -> None:
                if text:
                    self.texts.append(Text(y, x, text, not color, font.width(text), font.height))
                draw(font, frame, text, x, y, color)

            module.Font.draw = noting
        elif module.__name__ == "handheld.ui.canvas":
            erase = module.Canvas.erase

            def clearing(canvas: Any, x: int, y: int, width: int, height: int) -> None:
                self.texts = [
                    text
                    for text in self.texts
                    if not (x <= text.x < x + width and y <= text.y < y + height)
                ]
                erase(canvas, x, y, width, height)

            module.Canvas.erase = clearing

    def lines(self) -> list[str]:
        lines = []
        for _, line in groupby(sorted(self.texts), lambda text: text.y):
            parts = []
            for selected, run in groupby(line, lambda text: text.selected):
                words = "  ".join(text.words for text in run).replace("\u00a0", " ")
                parts.append(f"[{words}]" if selected else words)
            lines.append("  ".join(parts))
        return lines
