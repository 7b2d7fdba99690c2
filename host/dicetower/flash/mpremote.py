"""Runs scripts on a board through the mpremote command, whose Python interface is not stable."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, TYPE_CHECKING

from dicetower.bridge.requests import LinkError

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

_DONE = "script done"
_CAUSES = {
    "ENOSPC": "its flash is full",
    "OSError: 28": "its flash is full",
    "failed to access": "another program has opened its port",
    "could not enter raw repl": "it does not give its prompt to mpremote",
    "SerialException": "the connection was lost",
    "Input/output error": "the connection was lost",
}


def run_scripts(
    port: str,
    scripts: Sequence[str],
    patience_s: float,
    *,
    reset: bool = False,
    on_done: Callable[[int], None] = lambda _: None,
) -> list[str]:
    """Runs the scripts in turn, with the same globals, and returns the lines that they print.

    Starting mpremote takes a second, so one run takes them all. It stops at the first that fails.
    """
    # Without "port:", mpremote would take a port called "auto" for any port at all.
    device = "port:" + (str(Path(port).absolute()) if _is_relative(port) else port)
    command = [sys.executable, "-m", "mpremote", "connect", device]
    with tempfile.TemporaryDirectory(prefix="dicetower-flash-") as folder:
        for number, script in enumerate(scripts):
            Path(folder, str(number)).write_bytes(f"{script}\nprint({_DONE!r})\n".encode())
            command += ["+", "run", str(number)]
        with subprocess.Popen(
            command + ["+", "reset"] * reset,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        ) as process:
            try:
                return _follow(process, len(scripts), patience_s, on_done)
            finally:
                process.kill()  # It would wait for ever on a board that has gone quiet.


def _is_relative(port: str) -> bool:
    return os.name == "posix" and "://" not in port


def _follow(
    process: subprocess.Popen[bytes], count: int, patience_s: float, on_done: Callable[[int], None]
) -> list[str]:
    arriving: SimpleQueue[str | None] = SimpleQueue()
    Thread(target=_read, args=(process.stdout, arriving), daemon=True).start()
    lines, done = [], 0
    try:
        while (line := arriving.get(timeout=patience_s)) is not None:
            if line == _DONE:
                on_done(done)
                done += 1
            elif line:
                lines.append(line)
    except Empty:
        lines = [f"it has said nothing for {patience_s:g} seconds"]
    # Its exit status is no guide: it fails to close a port that the reset has taken away.
    if done < count:
        if any("filesystem appears to be corrupted" in line for line in lines):
            raise LinkError("its filesystem is damaged: install MicroPython anew, with --image")
        last = "\n".join(lines[-2:])
        known = [cause for sign, cause in _CAUSES.items() if sign in last]
        raise LinkError(known[0] if known else lines[-1] if lines else "mpremote was stopped")
    return lines


def _read(output: IO[bytes], arriving: SimpleQueue[str | None]) -> None:
    try:
        for line in output:
            arriving.put(line.decode(errors="replace").strip())
    except ValueError:
        pass  # The pipe was closed, as nobody is listening any more.
    arriving.put(None)
