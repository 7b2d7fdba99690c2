"""Proportional bitmap fonts, and the SMALL one, which is for all ordinary text."""

from __future__ import annotations

from typing import TYPE_CHECKING

import framebuf
from micropython import const

from handheld.ui import glyphs

if TYPE_CHECKING:
    from collections.abc import Iterable

_ELLIPSIS = const("…")
_NO_BREAK_SPACE = const("\u00a0")
_WIDEST = const(256)
_INVERT = framebuf.FrameBuffer(bytearray((1, 0)), 2, 1, framebuf.MONO_VLSB)
_LINE = bytearray(_WIDEST)  # A text's columns are gathered here, and drawn at one go.


class Font:
    """Measures and draws text. A character that the font lacks is drawn as a box.

    tools/make_fonts.py says what the arguments hold.
    """

    def __init__(
        self, height: int, gap: int, others: bytes, slots: bytes, steps: bytes, columns: bytes
    ) -> None:
        self.height = height
        self._gap = gap
        self._others = others
        self._slots = slots
        self._steps = steps
        self._slot = max(steps)
        self._columns = memoryview(columns)

    def _codes(self, text: str) -> Iterable[int]:
        """Returns each character's code.

        It reads bytes, as MicroPython is slow to iterate over a str.
        """
        data = text.encode()
        return data if len(data) == len(text) else self._mixed_codes(data)

    def _mixed_codes(self, data: bytes) -> bytearray:
        codes = bytearray()
        for at in range(len(data)):
            if data[at] < 0x80:
                codes.append(data[at])
            elif data[at] >= 0xC0:
                found = self._others.find(data[at : at + 2 + (data[at] >= 0xE0)])
                codes.append(0 if found < 0 else 0x80 + found // 3)
        return codes

    def has(self, text: str) -> bool:
        """Whether every character has a glyph of its own."""
        return 0 not in [self._slots[code] for code in self._codes(text)]

    def width(self, text: str) -> int:
        """The width in pixels, with no gap after the last glyph."""
        width = 0
        for code in self._codes(text):
            width += self._steps[code]
        return width and width - self._gap

    def draw(self, frame: framebuf.FrameBuffer, text: str, x: int, y: int, color: int = 1) -> None:
        """Draws with the top left corner at (x, y), leaving the background as it is."""
        codes, line, steps, slots = self._codes(text), _LINE, self._steps, self._slots
        pages = (self.height + 7) // 8
        slot = self._slot * pages
        for page in range(pages if text else 0):
            columns, end = self._columns[page * self._slot :], 0
            for code in codes:
                step, at = steps[code], slots[code] * slot
                line[end : end + step] = columns[at : at + step]
                end += step
            strip = framebuf.FrameBuffer(line, end, 8, framebuf.MONO_VLSB)
            if color:
                frame.blit(strip, x, y + 8 * page, 0)
            else:
                frame.blit(strip, x, y + 8 * page, 1, _INVERT)  # The key applies after the palette.

    def fit(self, text: str, width: int) -> str:
        """The text, with "…" for what does not fit; empty if not even that does.

        Its end is kept, since that is what tells "Constable 1" from "Constable 2".
        """
        fits = len(text) * self._slot <= width or self.width(text) <= width
        return text if fits else self._cut(text, width)

    def _cut(self, text: str, width: int) -> str:
        room = width - self.width(_ELLIPSIS)
        if room < 0:
            return ""
        for end in (text[text.rfind(" ") + 1 :], text[-2:], ""):
            if 2 * self.width(end) < room or not end:
                break
        end = _ELLIPSIS + end
        return text[: self._fitting(text, width - self.width(end) - self._gap)].rstrip(" ") + end

    def wrap(self, text: str, width: int) -> list[str]:
        """Lines broken at spaces, or inside a word that is wider than a line.

        Spaces at the ends of a line are dropped, so blank text gives no lines. A line always takes
        one character, even if `width` is too small for it.
        """
        lines = []
        text = text.strip(" ")
        while text:
            end = self._fitting(text, width) or 1
            if end < len(text):
                end = _break_before(text, end)
            lines.append(text[:end].rstrip(" "))
            text = text[end:].lstrip(" ")
        return lines

    def _fitting(self, text: str, width: int) -> int:
        """How many characters from the start of the text fit in the width."""
        count, width, steps = 0, width + self._gap, self._steps
        for code in self._codes(text):
            width -= steps[code]
            if width < 0:
                break
            count += 1
        return count


def _break_before(text: str, limit: int) -> int:
    """Where to end a line that has room for `limit` characters."""
    space = text.rfind(" ", 0, limit + 1)
    if space > 0:
        return space
    for end in range(limit, 0, -1):
        if _NO_BREAK_SPACE not in text[end - 1 : end + 1]:
            return end
    return limit


SMALL = Font(*glyphs.SMALL)
