"""Runs a handheld in real time, with its serial port on a loopback socket."""

from __future__ import annotations

import socket
import time
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from threading import Thread
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Callable

    from dicetower.sim.handheld import Handheld

_TICK_S = 0.04


class LiveHandheld:
    """Drives a handheld from the thread that calls `run`. Other threads `post` work to it."""

    def __init__(self, handheld: Handheld) -> None:
        self.handheld = handheld
        self.plugged = True
        self._running = True
        self._work: SimpleQueue[Callable[[], object]] = SimpleQueue()
        self._cable: socket.socket | None = None
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"socket://127.0.0.1:{self._listener.getsockname()[1]}"
        Thread(target=self._accept, daemon=True).start()

    def post(self, work: Callable[[], object]) -> None:
        self._work.put(work)

    def stop(self) -> None:
        self._running = False

    def plug(self, plugged: bool) -> None:
        self.plugged = plugged
        if not plugged:
            self._connect(None)

    def restart(self) -> None:
        self._connect(None)  # A board with its own USB disappears while it boots.
        self.handheld.restart()

    def run(self, after_each: Callable[[], None]) -> None:
        then = time.monotonic()
        while self._running:
            after_each()
            with suppress(Empty):
                self._work.get(timeout=_TICK_S)()
            passed_ms = int((time.monotonic() - then) * 1000)
            then += passed_ms / 1000
            self.handheld.wait(passed_ms)
            if (output := self.handheld.board.port.receive()) and self._cable:
                with suppress(OSError):
                    self._cable.sendall(output)

    def _connect(self, cable: socket.socket | None) -> None:
        """Gives the one serial port to this connection, and drops the one that had it."""
        dropped = cable
        if self.plugged or cable is None:
            dropped, self._cable = self._cable, cable
        if dropped:
            with suppress(OSError):
                dropped.shutdown(socket.SHUT_RDWR)

    def _accept(self) -> None:
        while True:
            cable, _ = self._listener.accept()
            cable.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            Thread(target=self._read, args=(cable,), daemon=True).start()

    def _read(self, cable: socket.socket) -> None:
        self.post(lambda: self._connect(cable))
        with suppress(OSError):
            while data := cable.recv(4096):
                self.post(partial(self._arrive, cable, data))
        self.post(cable.close)

    def _arrive(self, cable: socket.socket, data: bytes) -> None:
        if cable is self._cable:
            self.handheld.board.port.send(data)
