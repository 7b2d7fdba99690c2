"""The stack of open screens. A screen says where to go next by returning a route."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from micropython import const

from roller.screens.base import TO_ANCHOR, Route
from roller.screens.home import Home
from roller.screens.notice import Notice

if TYPE_CHECKING:
    from roller.desk import Desk
    from roller.modules import Modules
    from roller.screens.base import Screen

# Large screens, that can use its room.
_WITHOUT_ACTION = const(("editor", "campaigns", "quick"))


class Navigator:
    def __init__(self, desk: Desk, modules: Modules) -> None:
        self._desk = desk
        self._modules = modules
        # Each screen, the modules that are held for it, and its name.
        self.stack: list[tuple[Screen, list[str], str]] = [(Home(desk), [], "")]
        desk.top, desk.busy = self.top, self.busy

    def top(self) -> Screen:
        return self.stack[-1][0]

    def busy(self) -> str:
        return ([each[0].busy for each in self.stack if each[0].busy] + [""])[0]

    def branch(self) -> str:
        """The name of the screen that was opened from the menu, if it is still open."""
        name = self.stack[1][2] if len(self.stack) > 1 else ""
        return "party" if name == "seats" else name

    def _close(self) -> None:
        self._modules.release(self.stack.pop()[1])

    def follow(self, route: Route | None) -> None:
        """Screens are loaded here, near the bottom of the call stack, since imports go deep."""
        while route:
            if route.name and self._desk.guard:
                route = self._desk.guard.admit(route, self.top().passing)
            while route.leave == TO_ANCHOR and not self.top().anchor:
                self._close()
            for _ in range(min(route.leave, len(self.stack) - 1)):
                self._close()
            if route.name:
                name = "roller.screens." + route.name
                if route.name in _WITHOUT_ACTION:
                    self._desk.drop_action()
                code = self._modules.hold(__import__, name)
                try:
                    self.stack.append(
                        (sys.modules[name].SCREEN(self._desk, *route.args), code, route.name)
                    )
                except Exception:
                    self._modules.release(code)
                    raise
                if self._desk.guard:
                    self.top().route = route
            route = self.top().enter()

    def go_home(self) -> None:
        self.follow(Route(len(self.stack)))

    def refuse(self, cause: str) -> None:
        if self.top().passing:
            self._close()
        self.tell("", cause[:1].upper() + cause[1:] + ".")

    def tell(self, heading: str, *paragraphs: str) -> None:
        self.stack.append((Notice(self._desk, heading, list(paragraphs)), [], "notice"))
