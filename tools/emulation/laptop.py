"""Runs dicetower's commands as processes, with the emulated Pico on a pseudo-terminal."""

from __future__ import annotations

import mmap
import os
import struct
import subprocess
import sys
import time
import tty
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Iterator

    from emulation.pico import Pico

_PATIENCE_S = 300  # By the Pico's clock.


class Failed(Exception):
    pass


class Laptop:
    def __init__(self, pico: Pico, cable: int, clock: mmap.mmap, env: dict[str, str]) -> None:
        self._pico = pico
        self._cable = cable
        self._clock = clock
        self._env = env

    def run(self, *words: str) -> str:
        """Runs a command and returns its output.

        The Pico runs meanwhile, no faster than a real one.
        """
        pico, command = self._pico, [sys.executable, "-m", "dicetower", *words]
        began, due = pico.seconds(), time.monotonic()
        with (
            TemporaryFile() as output,
            subprocess.Popen(
                command, env=self._env, stdin=subprocess.DEVNULL, stdout=output, stderr=output
            ) as process,
        ):
            while process.poll() is None and pico.seconds() < began + _PATIENCE_S:
                self._pass_a_millisecond()
                due = max(due + 0.001, time.monotonic())
                time.sleep(max(0, due - time.monotonic()))
            process.kill()
            output.seek(0)
            printed = output.read().decode(errors="replace")
        if process.returncode:
            raise Failed(f"dicetower {' '.join(words)} ended with {process.returncode}:\n{printed}")
        return printed

    def _pass_a_millisecond(self) -> None:
        pico = self._pico
        with suppress(BlockingIOError):
            pico.sent += os.read(self._cable, 4096)
        pico.run(1)
        struct.pack_into("d", self._clock, 0, pico.seconds())
        with suppress(BlockingIOError):
            del pico.received[: os.write(self._cable, pico.received)]


@contextmanager
def plugged_in(pico: Pico, home: Path) -> Iterator[tuple[Laptop, str]]:
    """A laptop whose data is in `home`, and the name of the Pico's port on it."""
    ours, theirs = os.openpty()
    try:
        tty.setraw(theirs)
        os.set_blocking(ours, False)
        path = home / "clock"
        path.write_bytes(struct.pack("d", pico.seconds()))
        folders = [str(Path(__file__).with_name("clock")), *sys.path]
        env = {"DICETOWER_HOME": str(home), "DICETOWER_EMULATED_CLOCK": str(path)}
        env["PYTHONPATH"] = os.pathsep.join(folders)
        with path.open("r+b") as file, mmap.mmap(file.fileno(), 0) as clock:
            yield Laptop(pico, ours, clock, os.environ | env), os.ttyname(theirs)
    finally:
        os.close(ours)
        os.close(theirs)
