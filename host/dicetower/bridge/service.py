"""Keeps handhelds in step for as long as the tracker runs, with a thread for each port."""

from __future__ import annotations

import logging
import time
from threading import Event, Thread
from typing import TYPE_CHECKING, NamedTuple, Self

from dicetower.bridge import ports
from dicetower.bridge.conversation import Conversation, NeedsConsent
from dicetower.bridge.wire import LinkError, Wire
from dicetower.campaign.database import StorageError, open_database
from shared_rules.refusal import Refusal

if TYPE_CHECKING:
    from pathlib import Path

    from dicetower.campaign.database import Database

_HEARTBEAT_S = 2.0  # Also makes up for a nudge that was lost.
_RECONNECT_S = 0.3
_DISCOVER_S = 1.0
_log = logging.getLogger(__name__)


class Status(NamedTuple):
    port: str
    name: str
    connected: bool
    campaign: str | None
    waiting: int
    problem: str


class Bridge:
    def __init__(self, folder: Path, ports: list[str], discover: bool) -> None:
        self._folder = folder
        self._named = list(dict.fromkeys(ports))
        self._discover = discover
        self._workers: dict[str, _Worker] = {}
        self._stopping = Event()
        self._finder = Thread(target=self._find, daemon=True)

    def __enter__(self) -> Self:
        for name in self._named:
            ports.check_name(name)
        self._keep(self._named)
        if self._discover:
            self._finder.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._stopping.set()
        if self._discover:
            self._finder.join()
        workers = list(self._workers.values())
        self._keep([])
        for worker in workers:
            worker.join(1)

    def _find(self) -> None:
        while not self._stopping.is_set():
            self._keep([*self._named, *ports.discover()])
            self._stopping.wait(_DISCOVER_S)

    def _keep(self, names: list[str]) -> None:
        """A port that has gone is let go: whatever gets its name next may be no handheld."""
        workers = dict(self._workers)
        for name in workers.keys() - names:
            workers.pop(name).stopping.set()
        for name in names:
            if name not in workers:
                workers[name] = _Worker(self._folder, name)
                workers[name].start()
        self._workers = workers

    def handhelds(self) -> list[Status]:
        return [worker.status for worker in self._workers.values()]

    def bring(self, port: str) -> None:
        """The GM's consent to give that handheld the current campaign's table."""
        worker = self._workers.get(port)
        if worker is None or not worker.status.connected:
            raise Refusal(f"no handheld is connected at {port}")
        worker.brought.set()

    def follow(self) -> None:
        """Takes the handhelds that are in step with one campaign into the current one."""
        for worker in self._workers.values():
            worker.following.set()


class _Worker(Thread):
    def __init__(self, folder: Path, port: str) -> None:
        super().__init__(daemon=True)
        self.status = Status(port, port, False, None, 0, "")
        self.stopping = Event()
        self.brought = Event()
        self.following = Event()
        self._folder = folder

    def run(self) -> None:
        while not self.stopping.is_set():
            pause_s = _RECONNECT_S
            try:
                with (
                    ports.open_port(self.status.port) as stream,
                    open_database(self._folder) as database,
                ):
                    self._converse(Wire(stream), database)
            except (LinkError, StorageError) as error:
                self._lose(str(error))
            except Exception as error:
                _log.exception("syncing with %s failed", self.status.port)
                self._lose(f"syncing failed: {error!r}")
                pause_s = 10
            self.stopping.wait(pause_s)

    def _lose(self, problem: str) -> None:
        self.brought.clear()  # The next handheld on this port may be another one.
        self.status = self.status._replace(connected=False, problem=problem)

    def _converse(self, wire: Wire, database: Database) -> None:
        conversation = Conversation(wire, database)
        due, version = 0.0, database.version()
        while not self.stopping.is_set():
            asked = self.brought.is_set() or self.following.is_set()
            news = wire.nudged() or (asked and not self.status.problem)
            if news or version != database.version() or time.monotonic() >= due:
                version = database.version()
                self._sync(conversation)
                due = time.monotonic() + (0.5 if self.status.problem else _HEARTBEAT_S)
        conversation.bye()

    def _sync(self, conversation: Conversation) -> None:
        wishes = [wish for wish in (self.brought, self.following) if wish.is_set()]
        for wish in wishes:
            wish.clear()
        problem = ""
        try:
            if self.following in wishes and self.brought not in wishes:
                conversation.sync()  # Following is no consent, and this stops short of that.
            conversation.sync(move=bool(wishes))
        except NeedsConsent as refusal:
            problem = str(refusal)
        except Refusal as refusal:
            problem = str(refusal)
            for wish in wishes:
                wish.set()  # It may be in the middle of a roll.
        except LinkError:
            if self.following in wishes:
                self.following.set()
            raise
        status = self.status._replace(connected=True, problem=problem)
        if hello := conversation.hello:
            waiting = hello.waiting if problem else 0
            status = status._replace(
                name=hello.name, campaign=hello.campaign or None, waiting=waiting
            )
        self.status = status
