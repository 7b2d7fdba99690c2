"""Stops and starts a board's program with the keys that a person would press at its prompt."""

from __future__ import annotations

import time
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING

from dicetower.bridge import ports
from dicetower.bridge.requests import PROMPT, LinkError

if TYPE_CHECKING:
    from collections.abc import Iterator

    from dicetower.bridge.requests import Stream

_INTERRUPT, _FRIENDLY, _REBOOT = b"\x03", b"\x02", b"\x04"
_RELEASE_S = 3.0  # Time for `serve` to let go of the port.


@contextmanager
def _opened(port: str) -> Iterator[Stream]:
    deadline = time.monotonic() + _RELEASE_S
    with ExitStack() as stack:
        while True:
            try:
                stream = stack.enter_context(ports.open_port(port))
                break
            except ports.PortBusy:
                if time.monotonic() >= deadline:
                    raise
                time.sleep(0.1)
        yield stream


def await_release(port: str) -> None:
    with _opened(port):
        pass


def _listen(stream: Stream, span_s: float) -> bytes:
    """Reads until the prompt comes or the time is up."""
    heard, deadline = b"", time.monotonic() + span_s
    while time.monotonic() < deadline and not heard.endswith(PROMPT):
        heard = (heard + stream.read())[-4096:]
    return heard


def _interrupt(stream: Stream, patience_s: float) -> bytes:
    """Interrupts the board until it gives its prompt, and returns what it said.

    mpremote tries only once, which a board misses if opening its port has restarted it.
    """
    heard, deadline = b"", time.monotonic() + patience_s
    while time.monotonic() < deadline and not heard.endswith(PROMPT):
        stream.write(_INTERRUPT)
        heard += _listen(stream, 0.1)
        stream.write(_FRIENDLY)  # An earlier run may have left it in the raw REPL.
        heard = heard[-4096:] + _listen(stream, 0.5)
    return heard


def stop(port: str, patience_s: float) -> bytes:
    """Stops the board's program. Returns its output, which ends with any prompt."""
    with _opened(port) as stream:
        return _interrupt(stream, patience_s)


def resume(port: str) -> None:
    """Runs main.py again if it can, so that giving up does not leave a handheld stopped."""
    with suppress(LinkError), ports.open_port(port) as stream:
        if _interrupt(stream, 1.5).endswith(PROMPT):
            stream.write(_REBOOT)
            _listen(stream, 0.1)


def startup_output(port: str, patience_s: float) -> str:
    """Runs main.py again, and returns the last lines that it prints."""
    with _opened(port) as stream:
        _interrupt(stream, patience_s)
        stream.write(_REBOOT)
        said = _listen(stream, patience_s).decode(errors="replace")
    lines = said.rpartition("soft reboot")[2].partition("MicroPython v")[0].strip().splitlines()
    return "\n".join(lines[-6:])
