"""Runs the tracker on this computer's loopback address until it is told to stop."""

from __future__ import annotations

import threading
import webbrowser
from contextlib import ExitStack, nullcontext, suppress
from typing import TYPE_CHECKING

import uvicorn

from dicetower.bridge.running_server import announced
from dicetower.campaign.automatic_backups import while_serving
from dicetower.db import lock
from dicetower.db.database import open_database
from dicetower.errors import StorageError
from dicetower.smart_dice.service import SmartDice
from dicetower.user_input import printable
from dicetower.web.app import make_app
from dicetower.web.app_state import Tracker
from dicetower.web.http_socket import configure, listen_on
from dicetower.web.pending_roll import abandon_all
from dicetower.web.players.lan import Lan, invitation, shared_on
from dicetower.web.smart_dice_target import PendingRollTarget

if TYPE_CHECKING:
    import socket
    from collections.abc import Callable
    from pathlib import Path
    from types import FrameType

    from dicetower.bridge.service import Bridge
    from dicetower.sim.child_process import SimulatedHandheld

LOOPBACK = "127.0.0.1"
DEFAULT_PORT = 8420


def serve(
    folder: Path,
    bridge: Bridge,
    handheld: SimulatedHandheld | None,
    http_port: int | None,
    open_browser: bool,
    lan: Lan | None = None,
) -> None:
    """Serves until Ctrl-C or SIGTERM. With no port, takes the default, or else any free one."""
    with open_database(folder):
        pass  # A folder that cannot be used is better reported here than in the page.
    tracker = Tracker(folder, bridge, handheld)
    with (
        lock.shared(folder),  # A repair has to wait its turn.
        listen(http_port) as listener,
        shared_on(lan, tracker) if lan else nullcontext() as sharing,
        SmartDice(folder, bridge, PendingRollTarget()) as tracker.smart,
        ExitStack() as once_ready,
    ):
        url = f"http://{LOOPBACK}:{listener.getsockname()[1]}/"

        def announce() -> None:
            print(f"The tracker is at {url} (Ctrl-C stops it)", flush=True)
            if lan and sharing:
                print(invitation(lan, sharing.link), flush=True)
            once_ready.enter_context(while_serving(folder, _print_now))
            if open_browser:
                # Some browsers do not return until they are closed.
                threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()

        with announced(folder, listener.getsockname()[1]):
            Server(tracker, announce).run([listener])


def _print_now(news: str) -> None:
    print(printable(news[:1].upper() + news[1:]), flush=True)


def listen(port: int | None) -> socket.socket:
    return listen_on(LOOPBACK, port, DEFAULT_PORT, "--http-port")


class Server(uvicorn.Server):
    def __init__(self, tracker: Tracker, on_ready: Callable[[], None]) -> None:
        super().__init__(configure(make_app(tracker)))
        self._tracker = tracker
        self._on_ready = on_ready

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._on_ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await super().shutdown(sockets)
        # If this fails, as after a crash, the roll is still held when the tracker next starts.
        with suppress(StorageError), open_database(self._tracker.folder) as database:
            abandon_all(database)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        # uvicorn's own handler raises the signal again later, cutting our caller's clean-up short.
        self.stop()

    def stop(self) -> None:
        self._tracker.stopping = True
        self.should_exit = True
