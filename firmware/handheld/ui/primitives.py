"""Paints the parts of a screen.

Each function paints into a frame, from x for a width, at y, and cuts its text short to fit.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from micropython import const

from handheld.ui.font import SMALL

if TYPE_CHECKING:
    from framebuf import FrameBuffer

    from handheld.ui.font import Font

_GAP = const(5)


def text(frame: FrameBuffer, x: int, y: int, width: int, words: str, color: int = 1) -> None:
    if words:
        SMALL.draw(frame, SMALL.fit(words, width), x, y, color)


def centred(
    frame: FrameBuffer, x: int, y: int, width: int, words: str, font: Font, color: int = 1
) -> None:
    spare = width - font.width(words)
    if spare < 0:
        words, spare = font.fit(words, width), 0
    font.draw(frame, words, x + spare // 2, y, color)


def pair(
    frame: FrameBuffer, x: int, y: int, width: int, left: str, right: str, color: int = 1
) -> None:
    """One text at each end of a line. If both are long, each gets half."""
    if right:
        width -= _GAP
        if 2 * SMALL.width(right) > width:
            right = SMALL.fit(right, max(width // 2, width - SMALL.width(left)))
        width -= SMALL.width(right)
        SMALL.draw(frame, right, x + width + _GAP, y, color)
    if left:
        SMALL.draw(frame, SMALL.fit(left, width), x, y, color)


def title(frame: FrameBuffer, x: int, y: int, width: int, *texts: str) -> None:
    words, aside, status = texts
    pair(frame, x, y, width, words, aside + " " + status if aside and status else aside or status)


def row(
    frame: FrameBuffer, x: int, y: int, width: int, left: str, right: str, color: int, struck: bool
) -> None:
    if not color:
        frame.fill_rect(x, y - 1, width, SMALL.height + 1, 1)
    pair(frame, x + 2, y, width - 4, left, right, color)
    if struck:
        frame.hline(x + 1, y + SMALL.height // 2, width - 2, color)


def cell(frame: FrameBuffer, x: int, y: int, width: int, words: object, selected: bool) -> None:
    if selected:
        frame.fill_rect(x, y - 1, width, SMALL.height + 1, 1)
    centred(frame, x, y, width, str(words), SMALL, int(not selected))


def hints(frame: FrameBuffer, x: int, y: int, width: int, *texts: str) -> None:
    left, middle, right = texts
    text(frame, x, y, width, left)
    x += SMALL.width(left) + 2 * _GAP if left else 0
    if not right:
        x = max(x, (width - SMALL.width(middle)) // 2)
    text(frame, x, y, width - x, middle)
    if right:
        x += SMALL.width(middle) + _GAP
        right = SMALL.fit(right, width - x - SMALL.width(" ▶")) + " ▶"
        SMALL.draw(frame, right, width - SMALL.width(right), y)


def box(frame: FrameBuffer, x: int, y: int, width: int, height: int) -> None:
    frame.rect(x, y, width, height, 1)


def dots(frame: FrameBuffer, x: int, y: int, width: int) -> None:
    pixel = frame.pixel
    for at in range(x, x + width, 4):
        pixel(at, y, 1)
