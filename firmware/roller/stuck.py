"""When storage cannot be opened: nothing is rolled that could not be saved, and nothing wiped."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roller.draw.large import draw_notice
from roller.link import Link
from shared_rules.packing import pack
from shared_rules.refusal import Refusal

if TYPE_CHECKING:
    from roller.board.assembly import Board
    from roller.draw.canvas import Canvas


def stay_stuck(board: Board, canvas: Canvas, error: Exception) -> Link:
    """Shows the cause, and returns a link that gives it to any laptop that asks."""
    cause = str(error) if isinstance(error, Refusal) else "It cannot start: " + repr(error)
    canvas.start("")
    draw_notice(canvas, "Stopped", [cause])
    canvas.finish()
    board.display.show(canvas.pixels)
    return Link(board, board.serial, lambda request: pack({"error": "stuck", "message": cause}))
