"""Notices that the main loop seldom has cause for. Each function says whether it showed one."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from roller.desk import Desk
    from roller.navigator import Navigator


def warn_of_button(desk: Desk, screens: Navigator, key: str) -> bool:
    fault = "The %s button is stuck. Check its wiring." % key
    desk.shelf.keep_fault(fault)
    shown = screens.top().anchor and not desk.lock  # A notice would put off locking.
    if shown:
        screens.tell("", fault)
    return shown


def warn_of_flash(screens: Navigator) -> bool:
    """Only between rolls, where it covers no result."""
    shown = screens.top().anchor and screens.branch() != "quick"
    if shown:
        screens.tell("Nearly full", "Sync soon, or delete a campaign. Nothing is given up unasked.")
    return shown
