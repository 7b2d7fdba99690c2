"""What every screen has. A screen's module names its class as SCREEN."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import Any

    from roller.desk import Desk
    from roller.draw.canvas import Canvas

TO_ANCHOR = -1
EVERYONE = "*"  # In place of a character's id: each PC in turn.


class Route:
    """Closes `leave` screens, then opens the one in the module `name`, if there is one."""

    def __init__(self, leave: int, name: str = "", args: tuple[Any, ...] = ()) -> None:
        self.leave = leave
        self.name = name
        self.args = args


CLOSE = Route(1)
FINISH = Route(TO_ANCHOR)


def go(name: str, *args: Any, leave: int = 0) -> Route:
    return Route(leave, name, args)


class Screen:
    anchor = False  # A finished roll closes the screens that led to it, down to one of these.
    busy = ""  # Why it must not be closed under whoever is using it, if so.
    changed = False  # Pondering has given it something new to draw.
    cue = ""  # A key that it is to be given next, as if it had been pressed.
    passing = False  # It cannot carry on after a refusal.
    route: Route | None = None  # The one that a guard let it in by.

    def __init__(self, desk: Desk) -> None:
        self.desk = desk

    def enter(self) -> Route | None:
        """It has been opened, or the screen above it has closed."""
        self.refresh()
        return None

    def refresh(self) -> None:
        """The table or the log may have changed."""

    def foresee(self) -> None:
        """Gets ready, while it is covered and no press is waiting, to be shown again."""

    def ponder(self) -> bool:
        """Does a little slow work while no press is waiting, and says whether there is more."""
        return False

    def place_in_series(self, subject: str) -> str:
        series = self.desk.series
        return f"{series.index(subject) + 1}/{len(series)}" if subject in series else ""

    def press(self, key: str) -> Route | None:
        raise NotImplementedError

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError
