"""Draws advice on an empty party screen. It is a module of its own so that it is seldom loaded."""

from __future__ import annotations

from typing import TYPE_CHECKING

from micropython import const

from shared_rules.state.sheets import SHARED, read

if TYPE_CHECKING:
    from handheld.ui.canvas import Canvas
    from handheld.ui.context import AppContext

_NO_PARTY = const("No party yet. Press ok to start one here, or sync with a laptop.")
_NO_RULES = const("This firmware lacks the campaign's game. Update it.")
_NO_SEAT = const(
    "This handheld has no character here. Ask the GM to give it one from the laptop,"
    " or press ok for its other campaigns."
)


def draw_advice(canvas: Canvas, context: AppContext) -> None:
    advice = _NO_SEAT if context.access and context.access.solo else _NO_PARTY
    unknown = context.game() is None and read(context.table(), SHARED, "game")
    canvas.lines(canvas.wrap([_NO_RULES if unknown else advice]), canvas.top + 4)
