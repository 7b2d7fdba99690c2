"""Large type: LARGE for verdicts, and HUGE for a roll's total."""

from __future__ import annotations

from roller.draw import large_glyphs
from roller.draw.canvas import HEIGHT, PITCH, WIDTH, Canvas, wrap
from roller.draw.font import Font

LARGE = Font(*large_glyphs.LARGE)
HUGE = Font(*large_glyphs.HUGE)


def draw_verdict(canvas: Canvas, text: str, y: int) -> None:
    loud = text.upper()
    if LARGE.width(loud) > WIDTH:
        loud = loud.replace("CRITICAL", "CRIT")
    if LARGE.has(loud) and LARGE.width(loud) <= WIDTH:
        canvas.centred(loud, y, font=LARGE)
    else:
        canvas.centred(text, y + 3)


def draw_total(canvas: Canvas, text: str, y: int, x: int, width: int) -> None:
    if HUGE.width(text) <= width:
        canvas.centred(text, y, x, width, font=HUGE)
    else:
        canvas.centred(text, y + 5, x, width, font=LARGE)


def draw_notice(canvas: Canvas, heading: str, paragraphs: list[str], first: int = 0) -> int:
    """Draws from the `first` line on, or as near to that as fills the screen, and returns which."""
    if heading:
        draw_verdict(canvas, heading, 2)
    lines, most = wrap(paragraphs), 5 if heading else 7
    if len(lines) > most:
        lines = wrap(paragraphs, WIDTH - 7)
    first = max(0, min(first, len(lines) - most))
    canvas.lines(lines[first:], 20 if heading else max(0, (HEIGHT - PITCH * len(lines)) // 2))
    if first + most < len(lines):
        canvas.at_right("▼", HEIGHT - PITCH + 1)
    return first
