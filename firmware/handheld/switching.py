"""Closes the screens that belong to a role or a campaign that the handheld has left."""

from __future__ import annotations

from typing import TYPE_CHECKING

from handheld.module_loader import load
from handheld.ui.screen import Route, Suspended, go

if TYPE_CHECKING:
    from handheld.ui.context import AppContext


def take_role(context: AppContext) -> None:
    """Applies a new role, and closes the open screens, which may show the last role's secrets."""
    screens, role = context.screens, context.store.role()
    branch = screens.branch()
    unshared = (context.role, role) == ("shared", "gm") and not context.access  # Nothing differs.
    closing = branch and not unshared
    if closing:
        del screens.stack[1:]
    context.role, context.access, context.lock = role, None, None
    if role == "shared":
        context.lock = load("ui.gm_lock").GmLock(context)
    elif role != "gm":  # One that this firmware does not know is trusted least.
        context.access = load("ui.player_access").PlayerAccess(context, True)
    if closing:
        screens.follow(go(branch) if branch in ("quick_roll", "party") else Route(0))
        context.abandon()


def leave_campaign(context: AppContext) -> None:
    """Closes the screens of the campaign that was left. A result stays open, to be read."""
    screens = context.screens
    shown, branch = screens.stack[-1], screens.branch()
    del screens.stack[1 + (branch in ("quick_roll", "campaigns")) :]
    screens.follow(go(branch) if branch == "party" else Route(0))
    if shown.route.name == "result":
        result = shown if isinstance(shown, Suspended) else Suspended(shown)
        screens.follow(go("last_result", result=result))
