"""The screen's layout: a title and six rows. All text goes through `text`, which keeps it in."""

from __future__ import annotations

from typing import TYPE_CHECKING

import framebuf
from micropython import const

from roller.draw.font import SMALL

if TYPE_CHECKING:
    from roller.draw.font import Font

WIDTH = 128
HEIGHT = 64
ROWS = 6
PITCH = 9
TOP = 11
GLUE = "\u00a0"  # A space at which no line breaks.
_FOOT = HEIGHT - SMALL.height
_GAP = const(5)
_PHRASE = const(17)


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


class Canvas:
    def __init__(self) -> None:
        self.pixels = bytearray(WIDTH * HEIGHT // 8)
        self.frame = framebuf.FrameBuffer(self.pixels, WIDTH, HEIGHT, framebuf.MONO_VLSB)
        self.status = ""
        self._last_y = 0

    def start(self, status: str) -> None:
        self.frame.fill(0)
        self.status = status

    def text(
        self, text: str, x: int, y: int, end: int = WIDTH, color: int = 1, font: Font = SMALL
    ) -> None:
        """Text that would pass the column `end` is cut short."""
        text = font.fit(text, end - x)
        if text:
            font.draw(self.frame, text, x, y, color)
            self._last_y = y

    def centred(
        self, text: str, y: int, x: int = 0, width: int = WIDTH, color: int = 1, font: Font = SMALL
    ) -> None:
        self.text(text, x + max(0, width - font.width(text)) // 2, y, x + width, color, font)

    def pair(self, left: str, right: str, y: int, x: int, end: int, color: int = 1) -> None:
        """One text at each end of a line. If both are long, each gets half."""
        if right:
            room = end - x - _GAP
            right = SMALL.fit(right, max(room // 2, room - SMALL.width(left)))
            start = end - SMALL.width(right)
            self.text(right, start, y, end, color)
            end = start - _GAP
        self.text(left, x, y, end, color)

    def title(self, text: str, aside: str = "", ruled: bool = True) -> None:
        self.pair(text, (aside + " " + self.status).strip(), 0, 0, WIDTH)
        if ruled:
            self.frame.hline(0, TOP - 2, WIDTH, 1)

    def row(self, slot: int, left: str, right: str, selected: bool, struck: bool = False) -> None:
        y = TOP + slot * PITCH
        if selected:
            self.frame.fill_rect(0, y - 1, WIDTH - 2, PITCH, 1)
        self.pair(left, right, y, 2, WIDTH - 4, int(not selected))
        if struck:
            self.frame.hline(1, y + 4, WIDTH - 4, int(not selected))

    def cell(self, text: str, x: int, y: int, width: int, selected: bool) -> None:
        if selected:
            self.frame.fill_rect(x, y - 1, width, PITCH, 1)
        self.centred(text, y, x, width, int(not selected))

    def scrollbar(self, first: int, shown: int, count: int) -> None:
        if count > shown:
            span = HEIGHT - TOP
            length = max(3, span * shown // count)
            self.frame.vline(WIDTH - 1, TOP + (span - length) * first // (count - shown), length, 1)

    def lines(self, lines: list[str], y: int) -> None:
        """As many as fit below y."""
        for line in lines[: (_FOOT - y) // PITCH + 1]:
            self.text(line, 0, y)
            y += PITCH

    def hints(self, left: str, middle: str, right: str) -> None:
        """What the buttons do, along the bottom."""
        if self._last_y <= _FOOT - 2 - SMALL.height:
            for x in range(0, WIDTH, 4):
                self.frame.pixel(x, _FOOT - 2, 1)
        self.text(left, 0, _FOOT)
        start = SMALL.width(left) + 2 * _GAP if left else 0
        if not right:
            start = max(start, (WIDTH - SMALL.width(middle)) // 2)
        self.text(middle, start, _FOOT)
        start += SMALL.width(middle) + _GAP
        if right:
            right = SMALL.fit(right, WIDTH - start - SMALL.width(" ▶")) + " ▶"
            self.text(right, WIDTH - SMALL.width(right), _FOOT)
