"""Runs beside the tracker: takes each throw, in turn, to the roll that is waiting for it."""

from __future__ import annotations

import logging
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import TYPE_CHECKING, Any, Protocol, Self

from dicetower.db.database import open_database
from dicetower.errors import StorageError
from dicetower.smart_dice import registry
from dicetower.smart_dice.assign_throws import Throw, ThrowAssigner
from dicetower.smart_dice.connections import Links
from dicetower.smart_dice.handhelds import waiting_on_handhelds
from dicetower.smart_dice.listing import Found, Listing, stored_dice
from shared_rules.errors import Refusal

if TYPE_CHECKING:
    from pathlib import Path

    from dicetower.bridge.service import Bridge
    from dicetower.db.database import Database
    from dicetower.smart_dice.assign_throws import Waiting
    from dicetower.smart_dice.listing import SmartDie
    from dicetower.smart_dice.pixels import Advert, Landing, Profile

SEARCH_S = 10.0
_BUSY_S = 0.015  # As often as a page is told that a roll is waiting.
_IDLE_S = 0.25
_RETRY_S = 1.0
_NO_RADIO = "This tracker runs without Bluetooth, so it cannot reach smart dice"
_log = logging.getLogger(__name__)


class RollTarget(Protocol):
    """The tracker's own pending roll, which takes throws as a handheld's does."""

    waiting: Waiting | None
    progress: dict[str, Any] | None

    def look(self, database: Database) -> None:
        """Brings `waiting` up to date."""


class SmartDice:
    """The thread that handles throws. `view` is all that the page shows, and is replaced whole."""

    def __init__(self, folder: Path, bridge: Bridge, target: RollTarget) -> None:
        self.view: dict[str, Any] | None = None
        self._folder = folder
        self._bridge = bridge
        self._landed: SimpleQueue[tuple[Profile, Landing] | None] = SimpleQueue()
        self._links = Links(bridge.radio, self._land) if bridge.radio else None
        self._target = target
        self._assigner = ThrowAssigner()
        self._last: dict[str, str] = {}
        self._throws = 0
        self._news = ""
        self._searched = False
        self._trouble = ""
        self._stopping = Event()
        self._thread = Thread(target=self._run, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._stopping.set()
        self.wake()
        self._thread.join()

    def _land(self, profile: Profile, landing: Landing) -> None:
        self._landed.put((profile, landing))

    def wake(self) -> None:
        self._landed.put(None)

    def search(self) -> None:
        self._searched = True
        if self._links:
            self._links.search(SEARCH_S)
        self.wake()

    def found(self, die_id: str) -> Advert | None:
        return self._links.found.get(die_id) if self._links else None

    def listing(self, dice: list[SmartDie]) -> Listing:
        """Adds each stored die's connection, battery and last throw to it."""
        if (links := self._links) is None:
            return Listing(dice=dice, notice=_NO_RADIO if dice or self._searched else "")
        now = []
        for die in dice:
            link = links.connected.get(die.id)
            facts = {"connected": bool(link), "battery": link and link.battery}
            told = {"last": self._last.get(die.id, ""), "problem": links.problems.get(die.id, "")}
            now.append(die.model_copy(update=facts | told))
        others = [each for each in links.found.values() if each.id not in {x.id for x in dice}]
        return Listing(
            dice=now,
            found=[Found(id=each.id, name=each.name or each.id) for each in others],
            searching=links.searching() and not self._trouble,
            notice=self._trouble if dice or self._searched else "",
        )

    def _run(self) -> None:
        while not self._stopping.is_set():
            try:
                with open_database(self._folder) as database:
                    self._serve(database)
            except (StorageError, Refusal):
                pass  # The page says what is wrong with the database or the campaign.
            except Exception:
                _log.exception("the smart dice failed")
            self._stopping.wait(_RETRY_S)

    def _serve(self, database: Database) -> None:
        dice: list[SmartDie] = []
        version = throw = None
        while not self._stopping.is_set():
            if self._learn(database, dice) or database.version() != version:
                version = database.version()
                dice = stored_dice(database) if registry.everything(database) else []
                if self._links:
                    self._links.want([each.id for each in dice])
                if dice:
                    self._target.look(database)
            if throw:
                self._take(database, *throw)
            links, radio = self._links, self._bridge.radio
            connected = bool(links and links.connected)
            if radio and links and (connected or links.looking()):
                self._trouble = radio.cause()  # It is kept for the page once a search is over.
            news = {"count": self._throws, "text": self._news}
            shown = {"news": news, "progress": self._target.progress}
            self.view = self.listing(dice).model_dump() | shown
            throw = None
            with suppress(Empty):
                throw = self._landed.get(timeout=_BUSY_S if connected else _IDLE_S)

    def _learn(self, database: Database, dice: list[SmartDie]) -> bool:
        """Stores what connected dice say of their names and sizes, if that is news."""
        learnt = False
        for die in dice:
            if link := self._links and self._links.connected.get(die.id):
                own = link.profile.size()
                facts = {"name": link.name or die.name, "size": own or die.size, "sure": bool(own)}
                if list(facts.values()) != [die.name, die.size, die.size_is_its_own]:
                    learnt = True
                    with database.writing():
                        if stored := registry.by_id(database, die.id):
                            registry.save(database, stored.model_copy(update=facts))
        return learnt

    def _take(self, database: Database, profile: Profile, landing: Landing) -> None:
        if (stored := registry.by_id(database, profile.id)) is None:
            return
        size = profile.size() or stored.size
        if not size:
            text = "Not used: say which size of die it is"
        elif landing.face_index is None:
            text = "Crooked: throw it again"
        elif (shown := profile.shown(size, landing.face_index)) is None:
            text = f"Not used: it reports a face that a {size} does not have"
        else:
            waitings = waiting_on_handhelds(self._bridge, database)
            self._target.look(database)
            waitings += [self._target.waiting] if self._target.waiting else []
            try:
                outcome = self._assigner.assign(
                    Throw(size, shown, landing.began, stored.characters), waitings
                )
            except Refusal as refusal:
                outcome = str(refusal)
            text = f"{shown:02}: {outcome}" if size == "d00" else f"{shown}: {outcome}"
        self._last = self._last | {stored.id: text}
        self._throws += 1
        self._news = f"{stored.name} · {text}"
