"""The screen's layout: a title and six rows. It paints only what differs from the last screen."""

from __future__ import annotations

from typing import TYPE_CHECKING

import framebuf
from micropython import const

from roller.draw import strokes
from roller.draw.font import SMALL

if TYPE_CHECKING:
    from typing import Any

    from roller.draw.font import Font

WIDTH = 128
HEIGHT = 64
ROWS = 6
PITCH = strokes.PITCH
TOP = 11
GLUE = "\u00a0"  # A space at which no line breaks.
_FOOT = HEIGHT - SMALL.height
_PHRASE = const(17)
# Each has a band of the screen to itself, from the line above its text, so it can be redone alone.
_ALONE = (strokes.row, strokes.cell, strokes.title, strokes.hints)


def wrap(paragraphs: list[str], width: int = WIDTH) -> list[str]:
    """Lines that keep short phrases, such as "STR 6→4" and "= 4 vs 2", in one piece."""
    lines = []
    for text in paragraphs:
        if SMALL.width(text) <= width:
            lines += [text] if text else []
            continue
        phrases = text.replace(", ", ",\n").replace(" = ", "\n= ").split("\n")
        glued = [each.replace(" ", GLUE) if len(each) <= _PHRASE else each for each in phrases]
        lines += SMALL.wrap(" ".join(glued), width)
    return lines


def clip(paragraphs: list[str], most: int) -> list[str]:
    """At most that many wrapped lines. The last ends in "…" if there were more."""
    lines = wrap(paragraphs)
    return lines[: most - 1] + [lines[most - 1] + "…"] if len(lines) > most else lines


class Canvas:
    """A screen is drawn between `start` and `finish`. A stroke is a function and its arguments.

    A `thrifty` one keeps no glyphs from one screen to the next.
    """

    def __init__(self, thrifty: bool) -> None:
        self._thrifty = thrifty
        self.pixels = bytearray(WIDTH * HEIGHT // 8)
        self._frame = framebuf.FrameBuffer(self.pixels, WIDTH, HEIGHT, framebuf.MONO_VLSB)
        self.status = ""
        self._strokes: list[tuple[Any, ...]] = []
        self._painted: list[tuple[Any, ...]] = []

    def start(self, status: str) -> None:
        self._strokes = []
        self.status = status

    def finish(self) -> None:
        painted, self._painted = self._painted, []  # An error leaves the pixels unknown.
        due = self._changed(painted) if len(painted) == len(self._strokes) else None
        if due is None:
            self.erase(0, 0, WIDTH, HEIGHT)
        for stroke in self._strokes if due is None else due:
            if due:
                self.erase(stroke[1], stroke[2] - 1, stroke[3], PITCH)
            stroke[0](self._frame, *stroke[1:])
        self._painted = self._strokes
        if self._thrifty:
            SMALL.forget()

    def _changed(self, painted: list[tuple[Any, ...]]) -> list[tuple[Any, ...]] | None:
        """None unless each can be painted over the one that it replaces."""
        due = []
        for at in range(len(painted)):
            stroke = self._strokes[at]
            if stroke != painted[at]:
                if stroke[0] not in _ALONE or stroke[:4] != painted[at][:4]:
                    return None
                due.append(stroke)
        return due

    def forget(self) -> None:
        """Lets go of the last screen's texts and fonts, so the next is painted whole."""
        self._strokes, self._painted = [], []

    def erase(self, x: int, y: int, width: int, height: int) -> None:
        self._frame.fill_rect(x, y, width, height, 0)

    def text(self, text: str, x: int, y: int) -> None:
        """Text that would pass the edge is cut short."""
        self._strokes.append((strokes.text, x, y, WIDTH - x, text))

    def centred(
        self, text: str, y: int, x: int = 0, width: int = WIDTH, font: Font = SMALL
    ) -> None:
        self._strokes.append((strokes.centred, x, y, width, text, font))

    def at_right(self, text: str, y: int) -> None:
        self._strokes.append((strokes.pair, 0, y, WIDTH, "", text))

    def box(self, x: int, y: int, width: int, height: int) -> None:
        self._strokes.append((strokes.box, x, y, width, height))

    def title(self, text: str, aside: str = "", ruled: bool = True) -> None:
        if ruled:
            self.box(0, TOP - 2, WIDTH, 1)
        self._strokes.append((strokes.title, 0, 0, WIDTH, text, aside, self.status))

    def row(self, slot: int, left: str, right: str, selected: bool, struck: bool = False) -> None:
        self._strokes.append(
            (strokes.row, 0, TOP + slot * PITCH, WIDTH - 2, left, right, not selected, struck)
        )

    def cell(self, text: object, x: int, y: int, width: int, selected: bool) -> None:
        self._strokes.append((strokes.cell, x, y, width, text, selected))

    def scrollbar(self, first: int, shown: int, count: int, slot: int = 0) -> None:
        if count > shown:
            span = shown * PITCH - 1
            length = max(3, span * shown // count)
            top = TOP + slot * PITCH + (span - length) * first // (count - shown)
            self._strokes.insert(0, (strokes.box, WIDTH - 1, top, 1, length))

    def lines(self, lines: list[str], y: int) -> None:
        """As many as fit below y."""
        for line in lines[: (_FOOT - y) // PITCH + 1]:
            self.text(line, 0, y)
            y += PITCH

    def hints(self, left: str, middle: str, right: str) -> None:
        """What the buttons do, along the bottom, under a dotted line if the last text has room."""
        if self._strokes[-1][2] <= _FOOT - 2 - SMALL.height:
            self._strokes.append((strokes.dots, 0, _FOOT - 2, WIDTH))
        self._strokes.append((strokes.hints, 0, _FOOT, WIDTH, left, middle, right))
