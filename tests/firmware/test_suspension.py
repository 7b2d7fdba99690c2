"""Suspends every screen after every press, as a sync may, and checks what is kept and restored."""

from itertools import chain
from types import FunctionType, GeneratorType, MethodType

import pytest

from tests.support import every_screen
from tests.support.button_driver import Player
from tests.support.heavy_session import play_evening

pytestmark = pytest.mark.slow


def code_held(value, path, core, seen):
    """Yields the path to each object or function in a value whose module is not in the core."""
    if id(value) in seen or type(value).__name__ in ("AppContext", "Canvas"):
        return
    seen.add(id(value))
    if isinstance(value, (FunctionType, GeneratorType, MethodType)):
        yield f"{path}: {value.__qualname__}"
    elif isinstance(value, (list, tuple, dict)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from code_held(item, path, core, seen)
    elif hasattr(value, "__dict__"):
        kind = type(value)
        if kind.__module__ not in core:
            yield f"{path}: {kind.__name__}"
        state = value._state if kind.__name__ == "Suspended" else vars(value)
        for name, item in state.items():
            yield from code_held(item, f"{path}.{name}", core, seen)


class SuspendedPlayer(Player):
    def __init__(self, folder):
        self.kept_code, self.suspended = set(), set()
        super().__init__(folder)

    def press(self, *keys):
        for key in keys:
            super().press(key)
            app = self.interpreter.main["app"]
            if hasattr(app, "_screens"):
                self._suspend(app)

    def _suspend(self, app):
        before = self.text()
        app._screens._suspend_all()
        app._context.drop_code()
        for screen in app._screens.stack:
            self.suspended.add(screen.route.name)
            self.kept_code |= set(code_held(screen, screen.route.name, app._modules._core, set()))
        app._context.changed = True
        self.wait()
        assert self.text() == before


def test_a_suspended_screen_holds_no_code_and_comes_back_the_same(tmp_path):
    heavy, touring = SuspendedPlayer(tmp_path / "heavy"), SuspendedPlayer(tmp_path / "touring")
    play_evening(heavy, tmp_path / "one")
    list(chain(every_screen.scenes(touring, tmp_path / "two"), every_screen.wireless(touring)))
    assert len(heavy.suspended | touring.suspended) > 20
    assert heavy.kept_code | touring.kept_code == set()
