"""Turns the beam and the encoder into key presses, and sounds the buzzer.

Only a handheld that has such parts loads this, and their code then stays on the heap.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from micropython import const

from handheld.drivers.display import BRIGHT
from handheld.keys import DOWN, LEFT, OK, RIGHT, UP
from handheld.module_loader import load

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from handheld.storage.device_store import DeviceStore

# Hertz and milliseconds.
_DROPPED = const((2000, 15))
_LOGGED = const((3000, 40))
_FAULT = const((500, 200))
_SIDEWAYS = const(" form editor keyboard grid ")  # Where ◀ ▶ do most of the work.


class OptionalParts:
    def __init__(self, settings: dict[str, Any]) -> None:
        from shared_rules.boards import pins_of

        self.parts: dict[str, Any] = {}
        for part in settings["parts"]:
            self.parts[part] = load("drivers." + part).Part(*pins_of(settings["pins"], part))
        self._output = None if settings["mute"] else self.parts.get("buzzer")
        self._was: tuple[str, int] | None = None  # Where the log ended before the last press.
        self._seen: list[int] = []

    def close(self) -> None:
        for part in self.parts.values():
            part.close()

    def play(self, freq: int, span_ms: int) -> None:
        if self._output:
            self._output.play(freq, span_ms)

    def take(self, key: str | None, store: DeviceStore, top: Callable[[], Any]) -> str | None:
        """Returns `key`, or else the key that a part stands for, or "" for a use that presses none.

        `top` gives the open screen.
        """
        self._beep_for_events(store)
        for part in () if key else ("beam", "encoder"):
            step = part in self.parts and self.parts[part].take()
            if step:
                screen = top()
                name = screen.route.name
                key = self._drop(screen, name) if part == "beam" else self._turn(screen, name, step)
                break
        self._was = (store.campaign, store.log.last_own) if key else None
        return key

    def _beep_for_events(self, store: DeviceStore) -> None:
        """Beeps for a new fault or entry.

        It runs a step after the press, so the screen comes first.
        """
        was = self._was
        if self._seen != store.faults_met:
            self._seen = store.faults_met
            self.play(*_FAULT)
        elif was and was[0] == store.campaign and was[1] != store.log.last_own:
            self.play(*_LOGGED)

    def _drop(self, screen: Any, name: str) -> str:
        screen.context.board.display.level = BRIGHT  # Dice are not dropped just to wake it.
        if name == "selftest":
            screen.note("beam", 1)
        elif hasattr(screen, "take_dice") and screen.take_dice():
            self.play(*_DROPPED)
            return OK
        return ""

    def _turn(self, screen: Any, name: str, step: int) -> str:
        if not screen.context.board.display.level:
            while self.parts["encoder"].take():
                pass  # The whole turn only wakes it.
        elif name == "selftest":
            screen.note("encoder", step)
        elif getattr(screen, "picker", None):
            screen.picker.turn(step)
        elif name == "quick_roll":
            return UP if step > 0 else DOWN
        elif name != "gm_code":  # A brushed knob must not count as a wrong code.
            return ((LEFT, RIGHT) if f" {name} " in _SIDEWAYS else (UP, DOWN))[step > 0]
        return ""
