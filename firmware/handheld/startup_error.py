"""Stops the handheld when its storage cannot be opened.

Nothing is then rolled, and nothing wiped.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from handheld.screens.notice import draw_notice
from handheld.sync.connection import Connection
from shared_rules.errors import Refusal
from shared_rules.protocol.packing import pack

if TYPE_CHECKING:
    from handheld.drivers.board import Board
    from handheld.ui.canvas import Canvas


def show_startup_error(board: Board, canvas: Canvas, error: Exception) -> Connection:
    """Shows the cause, and returns a connection that answers every request with it."""
    cause = str(error) if isinstance(error, Refusal) else "It cannot start: " + repr(error)
    canvas.start((False, False, 0))
    draw_notice(canvas, "Stopped", [cause])
    canvas.finish()
    refusal = pack({"error": "stuck", "message": cause})
    return Connection(board, board.serial, lambda request: refusal, lambda: None)
