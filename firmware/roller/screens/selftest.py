"""Checks each part: first the display with a pattern, then the buttons, then the rest in a list.

The pattern can be worked blind, since any arrow changes the picture and only `ok` keeps it.
"""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from micropython import const

from roller.board.settings import read_settings, save_settings
from roller.draw.canvas import HEIGHT, PITCH, TOP, WIDTH
from roller.keys import BACK, KEYS, LEFT, OK, RIGHT
from roller.screens.base import CLOSE, go
from roller.screens.menu import Menu
from roller.store.records import write_file
from shared_rules.boards import DISPLAYS, PARTS

if TYPE_CHECKING:
    from roller.desk import Desk
    from roller.draw.canvas import Canvas
    from roller.screens.base import Route

_PATTERN = const(0)
_BUTTONS = const(1)
_LIST = const(2)
_PROBE = const("selftest.tmp")
_BEEP = const((2000, 40))
_NOTE = const((3000, 300))


class Check(Menu):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "Self-test")
        self._page = _PATTERN
        self._was, self._fault = read_settings(desk.board)
        self._name: str = self._was["display"]
        self._turn: bool = self._was["flip"]
        self._seen: list[str] = []  # The buttons that have been pressed.
        self._totals = {"beam": 0, "encoder": 0}
        self._saved = ""

    def note(self, part: str, step: int) -> None:
        """A drop through the beam, or a click of the encoder."""
        self._totals[part] += step
        self._play(*_BEEP)
        self.refresh()

    def _play(self, freq: int, span_ms: int) -> None:
        """Even if it is muted."""
        parts = self.desk.board.parts
        if parts and "buzzer" in parts.parts:
            parts.parts["buzzer"].play(freq, span_ms)

    def press(self, key: str) -> Route | None:
        if self._page == _LIST:
            return super().press(key)
        if self._page == _PATTERN:
            return self._change(key)
        self._play(*_BEEP)
        if key not in self._seen:
            self._seen.append(key)
        elif key == BACK:
            return CLOSE
        elif key == OK:
            self._page, self._saved = _LIST, self._check()
            self.refresh()
        return None

    def _change(self, key: str) -> Route | None:
        board, was = self.desk.board, self._was
        if key == OK:
            self._page = _BUTTONS
            if (self._name, self._turn) != (was["display"], was["flip"]):
                save_settings(board, {"display": self._name, "flip": self._turn})
                self._fault = read_settings(board)[1]
            return None
        if key == BACK or not board.display.present:  # Then nobody can have seen what to choose.
            self._name, self._turn = was["display"], was["flip"]
        elif key in (LEFT, RIGHT):
            self._name = DISPLAYS[self._name == DISPLAYS[0]]
        else:
            self._turn = not self._turn
        board.display.start(self._name, self._turn)
        return CLOSE if key == BACK else None

    def _check(self) -> str:
        """Writes to the flash and reads it back."""
        data = bytes(range(256))
        try:
            write_file(_PROBE, data, "wb")
            with open(_PROBE, "rb") as file:
                cause = "" if file.read() == data else "it read back something else"
            os.remove(_PROBE)
        except OSError as error:
            cause = repr(error)
        if cause:
            self.desk.shelf.keep_fault("The self-test could not write to the flash: " + cause)
        return "Failed" if cause else "✓"

    def refresh(self) -> None:
        if self._page != _LIST:
            return
        board, shelf = self.desk.board, self.desk.shelf
        missing = [key for key in KEYS if key not in self._seen]
        radio = "None"
        if shelf.has_radio:
            from roller.board.radio import Radio

            radio = "✓" if Radio.is_on else "Failed"
            radio = radio if shelf.identity.get("radio", True) else "Off"
        charge = board.battery() if shelf.identity.get("gauge") else None
        rows = [
            ("Display", "✓" if board.display.present else "Failed"),
            ("Buttons", "No " + ", ".join(missing) if missing else "✓"),
            ("Settings", "ok: what is wrong" if self._fault or board.faults else "✓"),
            ("Flash memory", self._saved),
            ("Bluetooth", radio),
            ("Battery gauge", "Off" if charge is None else f"{charge}%"),
        ]
        drops, clicks = self._totals["beam"], self._totals["encoder"]
        shown = (
            f"✓ {drops}" if drops else "Drop a die in",
            f"✓ {clicks:+}" if clicks else "Turn it right",
            "ok: a long beep",
        )
        for part, text in zip(PARTS, shown):
            fitted = board.parts and part in board.parts.parts
            rows.append((part[0].upper() + part[1:], text if fitted else "Off"))
        self.list.fill([(label.lower(), label, text) for label, text in rows])

    def choose(self, value: str) -> Route | None:
        faults = self._fault or self.desk.board.faults
        if value == "settings" and faults:
            return go("notice", "", ["In board.json, " + "; ".join(faults) + "."])
        if value == "buzzer":
            self._play(*_NOTE)
        return None

    def draw(self, canvas: Canvas) -> None:
        if self._page == _LIST:
            super().draw(canvas)
        elif self._page == _PATTERN:
            canvas.box(0, 0, WIDTH, HEIGHT)
            canvas.centred("▲ This way up ▲", 4)
            canvas.centred("◀ " + self._name.upper() + " ▶", 16)
            canvas.centred("Noise, or an edge", 26)
            canvas.centred("missing? Press ▶", 35)
            canvas.centred("▼ turns it   ok keeps it", 52)
        else:
            canvas.title("Press each button")
            for at, key in enumerate(KEYS):
                held = key != OK and self.desk.board.buttons.held(key)  # `ok` led here.
                text = "○ " + key + (": held" if held else "")
                x, y = at % 2 * WIDTH // 2, TOP + 3 + at // 2 * (PITCH + 3)
                canvas.text("✓ " + key if key in self._seen else text, x + 2, y)
            canvas.hints("", "ok twice: the other parts", "")


SCREEN = Check
