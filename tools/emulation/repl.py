"""Stops an emulated Pico's firmware with Ctrl-C, to run a line at MicroPython's prompt."""

from __future__ import annotations

from typing import TYPE_CHECKING

from emulation.laptop import Failed

if TYPE_CHECKING:
    from emulation.pico import Pico

_PROMPT = b"\n>>> "
_PATIENCE_MS = 60_000
_INTERRUPT_MS = 500
_WIPE = """\
import os
def wipe(path):
    for name, kind, *_ in list(os.ilistdir(path)):
        (wipe if kind == 0x4000 else os.remove)(path + "/" + name)
    os.rmdir(path)
if "data" in os.listdir():
    wipe("data")
"""


def interrupt(pico: Pico) -> None:
    """Sends Ctrl-C until the prompt appears, since a Pico that is starting ignores it."""
    pico.received.clear()
    for _ in range(0, _PATIENCE_MS, _INTERRUPT_MS):
        pico.sent += b"\x03"
        if _prompts(pico, _INTERRUPT_MS):
            return
    raise Failed("The Pico does not stop")


def execute(pico: Pico, line: str) -> str:
    """Runs a line at the prompt, and returns what it prints."""
    pico.received.clear()
    pico.sent += line.encode() + b"\r"
    answered = _prompts(pico, _PATIENCE_MS)
    printed = pico.received.decode(errors="replace").partition("\n")[2].rpartition("\n")[0]
    if not answered or "Traceback" in printed:
        raise Failed(f"{line} failed on the Pico:\n{printed}")
    return printed.strip()


def write_file(pico: Pico, name: str, text: str) -> None:
    execute(pico, f"f = open({name!r}, 'w'); f.write({text!r}); f.close()")


def wipe_data(pico: Pico) -> None:
    execute(pico, f"exec({_WIPE!r})")


def carry_on(pico: Pico) -> None:
    pico.sent += b"app.run()\r"
    pico.run(20)
    pico.received.clear()


def _prompts(pico: Pico, span_ms: int) -> bool:
    for _ in range(span_ms):
        pico.run(1)
        if pico.received.endswith(_PROMPT):
            return True
    return False
