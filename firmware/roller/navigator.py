"""The stack of open screens. A screen says where to go next by returning a route."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roller.modules import drop_modules, load_module
from roller.screens.base import TO_ANCHOR, Route
from roller.screens.home import Home
from roller.screens.notice import Notice

if TYPE_CHECKING:
    from roller.desk import Desk
    from roller.screens.base import Screen

_ALWAYS_LOADED = ("base", "menu", "home", "notice")


class Navigator:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._stack: list[Screen] = [Home(desk)]

    def top(self) -> Screen:
        return self._stack[-1]

    def follow(self, route: Route | None) -> None:
        """Screens are loaded here, near the bottom of the call stack, since imports go deep."""
        while route:
            if route.leave == TO_ANCHOR:
                while not self.top().anchor:
                    self._stack.pop()
            elif route.leave:
                del self._stack[max(1, len(self._stack) - route.leave) :]
            if route.name:
                module = load_module("roller.screens." + route.name)
                self._stack.append(module.SCREEN(self._desk, *route.args))
            elif len(self._stack) == 1:
                drop_modules("roller.screens", _ALWAYS_LOADED)
            route = self.top().enter()

    def go_home(self) -> None:
        self.follow(Route(len(self._stack)))

    def leave_campaign(self) -> None:
        """Closes every screen that shows something of the table."""
        if not self.top().outlives_campaign:
            self.go_home()

    def tell(self, heading: str, text: str) -> None:
        self._stack.append(Notice(self._desk, heading, [text]))
