"""Streams the players' view. It is worked out once for each change, however many are watching."""

from __future__ import annotations

import asyncio
import threading
import time
from collections import Counter
from typing import TYPE_CHECKING, Protocol

from dicetower.db.database import open_database
from dicetower.errors import StorageError
from dicetower.web.players.view import players_view
from dicetower.web.sse import event
from shared_rules.errors import Refusal

if TYPE_CHECKING:
    from collections.abc import AsyncIterator, Callable
    from pathlib import Path

MAX_STREAMS = 40
MAX_STREAMS_EACH = 8  # From one address, so that one device cannot take them all.
_POLL_S = 0.04
_BEAT_S = 2.0  # A phone that leaves the Wi-Fi gets no error, so the page listens for these.
_BROKEN = event("broken", None)  # With no cause, which would name the GM's files.


class Watched(Protocol):
    """The part of the tracker that a feed needs."""

    folder: Path
    stopping: bool


class Feed:
    """Sends the players' view to everyone who is watching. Use it from one event loop only."""

    def __init__(self, tracker: Watched) -> None:
        self._tracker = tracker
        self._readers: Counter[str] = Counter()
        self._watch: _Watch | None = None

    def watching(self) -> int:
        return sum(list(self._readers.values()))  # The list is for a caller on another thread.

    async def stream(self, reader: str, welcome: Callable[[], bool]) -> AsyncIterator[str]:
        """Yields the view each time that it changes, for as long as `welcome` returns true."""
        if self.watching() >= MAX_STREAMS or self._readers[reader] >= MAX_STREAMS_EACH:
            yield event("full", None)
            return
        if self._watch is None or self._watch.message == _BROKEN:
            self._watch = _Watch(self._tracker)
        watch, sent, spoke = self._watch, "", time.monotonic()
        self._readers[reader] += 1
        try:
            while welcome() and not self._tracker.stopping and sent != _BROKEN:
                if watch.message != sent:
                    sent = watch.message
                    yield sent
                elif time.monotonic() - spoke > _BEAT_S:
                    spoke = time.monotonic()
                    yield event("beat", None)
                await asyncio.sleep(_POLL_S)
        finally:
            self._readers -= Counter([reader])
            if not self._readers and self._watch:
                self._watch.stop.set()
                self._watch = None


class _Watch:
    """Keeps `message` current. A change that players may not see leaves it as it was."""

    def __init__(self, tracker: Watched) -> None:
        self.message = ""
        self.stop = threading.Event()
        threading.Thread(target=self._run, args=(tracker,), name="players", daemon=True).start()

    def _run(self, tracker: Watched) -> None:
        version = None
        try:
            with open_database(tracker.folder) as database:
                while not (self.stop.is_set() or tracker.stopping):
                    if (latest := database.version()) != version:
                        version = latest
                        self.message = event("view", players_view(database))
                    self.stop.wait(_POLL_S)
        except (StorageError, Refusal):
            pass  # The GM's page names the cause.
        finally:
            if not tracker.stopping:
                self.message = _BROKEN
