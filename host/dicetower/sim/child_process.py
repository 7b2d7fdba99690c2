"""Runs a simulated handheld in a child process, for the demo's page."""

from __future__ import annotations

import json
import subprocess
import sys
from contextlib import suppress
from threading import Lock, Thread
from typing import TYPE_CHECKING, NamedTuple, Self

from dicetower.sim.board import BUTTON_PINS
from shared_rules.errors import Refusal

if TYPE_CHECKING:
    from pathlib import Path


class Screen(NamedTuple):
    """What the handheld shows.

    `version` rises with every change. `pixels` is 8 pages of 128 columns, top row in bit 0.
    """

    version: int
    pixels: bytes
    text: list[str]
    plugged: bool


class SimulatedHandheld:
    def __init__(self, flash: Path) -> None:
        self._flash = flash
        self._screen = Screen(0, bytes(1024), [], True)
        self._writing = Lock()
        self.url = ""

    def __enter__(self) -> Self:
        command = [sys.executable, "-P", "-m", "dicetower.sim", str(self._flash)]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self._process.stdin
        assert self._process.stdout
        self._commands, self._screens = self._process.stdin, self._process.stdout
        self.url = self._screens.readline().decode().strip()
        if not self.url:
            raise Refusal("the simulated handheld did not start")
        self._take(self._screens.readline())
        Thread(target=self._watch, daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        with self._writing, suppress(OSError):
            self._commands.close()
        try:
            self._process.wait(5)
        except subprocess.TimeoutExpired:
            self._process.kill()

    def _watch(self) -> None:
        with self._screens:
            for line in self._screens:
                self._take(line)

    def _take(self, line: bytes) -> None:
        pixels, text, plugged = json.loads(line)
        self._screen = Screen(self._screen.version + 1, bytes.fromhex(pixels), text, plugged)

    def _send(self, *command: object) -> None:
        with self._writing:
            try:
                self._commands.write(json.dumps(command).encode() + b"\n")
                self._commands.flush()
            except (OSError, ValueError):
                raise Refusal("the simulated handheld has stopped") from None

    def screen(self) -> Screen:
        return self._screen

    def button(self, key: str, down: bool) -> None:
        if key not in BUTTON_PINS:
            raise Refusal(f"the handheld has no button {key!r}")
        self._send("button", key, down)

    def plug(self, plugged: bool) -> None:
        self._send("plug", plugged)

    def restart(self) -> None:
        self._send("restart")
