"""Proportional bitmap fonts, and the SMALL one, which is for all ordinary text."""

from __future__ import annotations

from io import BytesIO
from typing import TYPE_CHECKING

import framebuf
from micropython import const

from roller.draw import glyphs

if TYPE_CHECKING:
    from collections.abc import Iterable

_ELLIPSIS = const("…")
_NO_BREAK_SPACE = const("\u00a0")
_WIDEST = const(128)
_MOST_GLYPHS = const(100)
_INVERT = framebuf.FrameBuffer(bytearray((1, 0)), 2, 1, framebuf.MONO_VLSB)
# A line is put together in these, as finding a gap in the heap for it takes longer than drawing it.
_JOINED = BytesIO()
_STRIP = bytearray(_WIDEST)


def _code_points(text: str) -> Iterable[int]:
    """MicroPython looks each character of a str up among all its names, so this reads bytes."""
    data = text.encode()
    if len(data) == len(text):
        return data
    codes: list[int] = []
    for byte in data:
        if byte < 0x80:
            codes.append(byte)
        elif byte < 0xC0:
            codes[-1] = codes[-1] << 6 | byte & 0x3F
        else:
            codes.append(byte & (0x1F if byte < 0xF0 else 0x07))
    return codes


class Font:
    """Measures and draws text. A character that the font lacks is drawn as a box.

    Each glyph is cut out when it is first used, so that `map` can then do a whole text at once.
    """

    def __init__(
        self, height: int, gap: int, characters: str, widths: bytes, pages: tuple[bytes, ...]
    ) -> None:
        self.height = height
        self._gap = gap
        self._find = characters.find  # It gives -1 for an unknown one, and the box is last.
        self._widths = widths
        self._pages = pages
        self._cut: list[dict[int, bytes]] = [{} for _ in pages]
        self._glyph = self._cut[0].__getitem__
        self._text = ""  # The last that was measured, which is the next to be drawn.
        self._codes: Iterable[int] = b""
        self._width = 0

    def has(self, text: str) -> bool:
        """Whether every character has a glyph of its own."""
        return -1 not in map(self._find, text)

    def width(self, text: str) -> int:
        """The width in pixels, with no gap after the last glyph."""
        if not text:
            return 0
        while text is not self._text:
            self._text, self._codes = "", _code_points(text)
            try:
                self._width = sum(map(len, map(self._glyph, self._codes))) - self._gap
                self._text = text
            except KeyError:
                self._cut_out()
        return self._width

    def forget(self) -> None:
        """Gives the heap its glyphs back."""
        self._text = ""
        for cut in self._cut:
            cut.clear()

    def _cut_out(self) -> None:
        slot = len(self._pages[0]) // len(self._widths)
        if len(self._cut[0]) > _MOST_GLYPHS:
            self.forget()
        for number, cut in enumerate(self._cut):
            for code in self._codes:
                if code not in cut:
                    index = self._find(chr(code)) % len(self._widths)
                    columns = self._pages[number][index * slot : index * slot + self._widths[index]]
                    cut[code] = columns + bytes(self._gap)

    def draw(self, frame: framebuf.FrameBuffer, text: str, x: int, y: int, color: int = 1) -> None:
        """Draw with the top left corner at (x, y), leaving the background as it is."""
        if not text:
            return
        strip = framebuf.FrameBuffer(_STRIP, min(_WIDEST, self.width(text)), 8, framebuf.MONO_VLSB)
        for cut in self._cut:
            _JOINED.seek(0)
            sum(map(_JOINED.write, map(cut.__getitem__, self._codes)))
            _JOINED.seek(0)
            _JOINED.readinto(_STRIP)
            if color:
                frame.blit(strip, x, y, 0)
            else:
                frame.blit(strip, x, y, 1, _INVERT)  # The key applies after the palette.
            y += 8

    def fit(self, text: str, width: int) -> str:
        """The text, with "…" for what does not fit; empty if not even that does.

        Its end is kept, since that is what tells "Constable 1" from "Constable 2".
        """
        if self.width(text) <= width:
            return text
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
        if self.width(text) <= width or not text:
            return len(text)
        count, width = 0, width + self._gap
        for step in map(len, map(self._glyph, self._codes)):
            width -= step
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
