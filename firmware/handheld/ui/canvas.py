"""The screen's layout: a title and rows beneath it, measured from the display and the font."""

from __future__ import annotations

from typing import TYPE_CHECKING

import framebuf
from micropython import const

from handheld.ui import primitives
from handheld.ui.font import SMALL
from shared_rules.on_demand import on_demand

if TYPE_CHECKING:
    from typing import Any, TypeAlias

    from handheld.drivers.display import Display
    from handheld.ui.font import Font

    # Whether it is unlocked for the GM; whether a laptop is there; and what is waiting for one.
    Status: TypeAlias = tuple[bool, bool, int | str]
    Stroke: TypeAlias = tuple[Any, ...]

GLUE = "\u00a0"  # A space at which no line breaks.
_PHRASE = const(17)
# Each has a band of the screen to itself, from the line above its text, so it can be redone alone.
_ALONE = (primitives.row, primitives.cell, primitives.title, primitives.hints)


class Canvas:
    """Collects a screen's strokes between `start` and `finish`, and then paints them.

    A stroke is a function of primitives.py and its arguments. They are painted a strip of the
    display at a time. Where one strip is the whole display, only those that changed are painted.
    """

    @on_demand
    def __init__(self, display: Display) -> None:
        self.width, self.height = display.width, display.height
        self.pitch = SMALL.height + 1  # From one line to the next.
        self.top = self.pitch + 2  # The first row, under the title and its rule.
        self.foot = self.height - SMALL.height  # The last line.
        self.rows = (self.foot - self.top) // self.pitch + 1
        self.status: Status | None = None
        self._display = display
        self._pixels = bytearray(self.width * display.strip // 8)
        self._frame = framebuf.FrameBuffer(
            self._pixels, self.width, display.strip, framebuf.MONO_VLSB
        )
        self._corner = ""
        self.forget()

    def forget(self) -> None:
        """Lets go of the last screen's texts and fonts, so the next is painted whole."""
        self._strokes: list[Stroke] = []
        self._painted: list[Stroke] = []

    def start(self, status: Status) -> None:
        self._strokes = []
        if status != self.status:
            self.status = unlocked, linked, waiting = status
            link = "●" if linked else f"▲{waiting}" if waiting else ""
            self._corner = ("GM " + link).strip() if unlocked else link

    def finish(self) -> bool:
        """Paints and shows the screen. Says whether the display answered."""
        painted, self._painted = self._painted, []  # An error leaves the pixels unknown.
        strip, shown = self._display.strip, True
        due = self._changed(painted) if strip >= self.height else None
        for top in range(0, self.height, strip):
            if due is None:
                self.erase(0, 0, self.width, strip)
            for stroke in self._strokes if due is None else due:
                if due:
                    self.erase(stroke[1], stroke[2] - 1, stroke[3], self.pitch)
                stroke[0](self._frame, stroke[1], stroke[2] - top, *stroke[3:])
            shown = self._display.show(self._pixels, top) and shown
        self._painted = self._strokes
        return shown

    def _changed(self, painted: list[Stroke]) -> list[Stroke] | None:
        """Returns the strokes that changed, or None unless each can be painted over the old one."""
        if len(painted) != len(self._strokes):
            return None
        due = []
        for at in range(len(painted)):
            stroke = self._strokes[at]
            if stroke != painted[at]:
                if stroke[0] not in _ALONE or stroke[:4] != painted[at][:4]:
                    return None
                due.append(stroke)
        return due

    def erase(self, x: int, y: int, width: int, height: int) -> None:
        self._frame.fill_rect(x, y, width, height, 0)

    def wrap(self, paragraphs: list[str], margin: int = 0, most: int = 999) -> list[str]:
        """Returns lines that keep short phrases, such as "STR 6→4" and "= 4 vs 2", in one piece.

        If there are more than `most`, the last of those ends in "…".
        """
        lines = []
        for text in paragraphs:
            if SMALL.width(text) <= self.width - margin:
                lines += [text] if text else []
                continue
            phrases = text.replace(", ", ",\n").replace(" = ", "\n= ").split("\n")
            glued = [each.replace(" ", GLUE) if len(each) <= _PHRASE else each for each in phrases]
            lines += SMALL.wrap(" ".join(glued), self.width - margin)
        return lines[: most - 1] + [lines[most - 1] + "…"] if len(lines) > most else lines

    def line(self, number: int) -> int:
        """Returns the y of a row, counted from the first."""
        return self.top + number * self.pitch

    def text(self, text: str, x: int, y: int) -> None:
        """Draws text, cut short at the display's edge."""
        self._strokes.append((primitives.text, x, y, self.width - x, text))

    def centred(self, text: str, y: int, margin: int = 0, font: Font = SMALL) -> None:
        self._strokes.append((primitives.centred, margin, y, self.width - 2 * margin, text, font))

    def at_right(self, text: str, y: int) -> None:
        self._strokes.append((primitives.pair, 0, y, self.width, "", text))

    def box(self, x: int, y: int, width: int, height: int) -> None:
        self._strokes.append((primitives.box, x, y, width, height))

    def title(self, text: str, aside: str = "", ruled: bool = True) -> None:
        if ruled:
            self.box(0, self.pitch, self.width, 1)
        self._strokes.append((primitives.title, 0, 0, self.width, text, aside, self._corner))

    def row(self, slot: int, left: str, right: str, selected: bool, struck: bool = False) -> None:
        y = self.top + slot * self.pitch
        self._strokes.append(
            (primitives.row, 0, y, self.width - 2, left, right, not selected, struck)
        )

    def cell(self, text: object, x: int, y: int, width: int, selected: bool) -> None:
        self._strokes.append((primitives.cell, x, y, width, text, selected))

    def scrollbar(self, first: int, shown: int, count: int, slot: int = 0) -> None:
        if count > shown:
            span = shown * self.pitch - 1
            length = max(3, span * shown // count)
            top = self.line(slot) + (span - length) * first // (count - shown)
            self._strokes.insert(0, (primitives.box, self.width - 1, top, 1, length))

    def lines(self, lines: list[str], y: int) -> None:
        """Draws as many lines as fit below y."""
        for line in lines[: (self.foot - y) // self.pitch + 1]:
            self.text(line, 0, y)
            y += self.pitch

    def hints(self, left: str, middle: str, right: str) -> None:
        """Draws what the buttons do along the bottom, under a dotted line if that fits."""
        if self._strokes[-1][2] <= self.foot - self.pitch - 1:
            self._strokes.append((primitives.dots, 0, self.foot - 2, self.width))
        self._strokes.append((primitives.hints, 0, self.foot, self.width, left, middle, right))
