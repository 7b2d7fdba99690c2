"""The handhelds that this laptop has met, and the name and role that each is to have.

They are known by their board's id, so one that has been wiped gets its role back before it is
sent anything.
"""

from __future__ import annotations

import time
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, ConfigDict, ValidationError

from dicetower.campaign.campaign import LAPTOP
from dicetower.user_input import fold, quote
from shared_rules.errors import Refusal
from shared_rules.protocol.identity import MOST_LETTERS
from shared_rules.state.entry import DEVICE_LENGTH

if TYPE_CHECKING:
    from dicetower.bridge.hello import Hello
    from dicetower.db.database import Database

_SEEN_S = 60  # One that is out of step says hello again and again.


class KnownHandheld(BaseModel):
    """The stored record of one handheld. `pending` means that it has yet to get its identity."""

    model_config = ConfigDict(frozen=True, extra="allow")

    chip: str
    name: str
    role: str = "gm"
    characters: list[str] = []
    code: str = ""
    gauge: bool = False
    pending: bool = False
    personal: bool = False  # Its identity is not that of a new handheld.
    device: str = ""
    firmware: str = ""
    campaign: str = ""
    waiting: int = 0
    battery: int | None = None
    seen: int = 0
    repairs: dict[str, list[str]] = {}  # By a repair's gap, its newest entries from before that.

    def identity(self) -> dict[str, Any]:
        return self.model_dump(include={"name", "role", "characters", "code", "gauge"})


def everyone(database: Database) -> list[KnownHandheld]:
    found = []
    for (record,) in database.sql.execute("SELECT record FROM handhelds ORDER BY rowid").fetchall():
        with suppress(ValidationError):  # It is met afresh, and says itself who it is.
            found.append(KnownHandheld.model_validate_json(record))
    return found


def by_chip(database: Database, chip: str) -> KnownHandheld | None:
    return next((each for each in everyone(database) if each.chip == chip), None)


def called(database: Database, name: str) -> KnownHandheld | None:
    """Finds a handheld by its name or its board's id."""
    named = (each for each in everyone(database) if fold(each.name) == fold(name))
    return by_chip(database, name) or next(named, None)


def by_name(database: Database, name: str) -> KnownHandheld:
    if known := called(database, name):
        return known
    names = ", ".join(each.name for each in everyone(database))
    advice = f"there are: {names}" if names else "plug it in and run `dicetower devices`"
    raise Refusal(f"no handheld is called {quote(name)}; {advice}")


def author_of(database: Database, entry_id: str) -> str | None:
    device = entry_id[:DEVICE_LENGTH]
    if device == database.author.device:
        return LAPTOP
    return next((each.name for each in everyone(database) if each.device == device), None)


def save(database: Database, known: KnownHandheld) -> None:
    query = "INSERT INTO handhelds VALUES (?, ?) ON CONFLICT DO UPDATE SET record = excluded.record"
    database.sql.execute(query, (known.chip, known.model_dump_json()))


def note(database: Database, chip: str, **facts: Any) -> None:
    """Updates a handheld's record if the facts are new, as each write wakes the tracker."""
    known = by_chip(database, chip)
    if known and known.model_copy(update=facts) != known:
        with database.writing():
            if known := by_chip(database, chip):
                save(database, known.model_copy(update=facts))


def forget(database: Database, chip: str) -> None:
    database.sql.execute("DELETE FROM handhelds WHERE chip = ?", (chip,))


def meet(database: Database, hello: Hello) -> KnownHandheld:
    """Updates a handheld's record from its hello, and returns the record.

    The identity that the handheld reports is kept, unless the laptop has a newer one for it, it has
    been wiped, or it has lost a player's role. The record is then `pending`.
    """
    with database.writing():
        forget(database, hello.device)  # Early releases stored it under this id.
        known = by_chip(database, hello.chip)
        said = KnownHandheld(
            chip=hello.chip,
            name=hello.name[:MOST_LETTERS].strip() or hello.chip[:MOST_LETTERS],
            role=hello.role,
            personal=bool(hello.identity.model_fields_set) or not _has_usual_name(hello),
            device=hello.device,
            firmware=hello.firmware,
            campaign=hello.campaign,
            waiting=hello.unsynced(),
            battery=known.battery if known and hello.identity.gauge else None,
            seen=int(time.time()),
            repairs=known.repairs if known else {},
            **hello.identity.model_dump(),
        )
        wiped = known and known.personal and not said.personal
        wanted = said.identity()
        if known and (known.pending or wiped):
            wanted = known.identity()
        elif known and known.role == "player":  # Its name and gauge are the player's to change.
            wanted |= known.model_dump(include={"role", "characters", "code"})
        wanted["name"] = _free_name(database, said.chip, wanted["name"])
        pending = wanted != said.identity()
        personal = pending or said.personal
        now = said.model_copy(update=wanted | {"pending": pending, "personal": personal})
        recent = known and now.seen - known.seen < _SEEN_S
        if not (known and recent and now.model_copy(update={"seen": known.seen}) == known):
            save(database, now)
    return now


def _has_usual_name(hello: Hello) -> bool:
    return hello.name == "handheld-" + hello.device


def is_taken(database: Database, chip: str, name: str) -> bool:
    others = [each.name for each in everyone(database) if each.chip != chip]
    return fold(name) in map(fold, [*others, LAPTOP])


def _free_name(database: Database, chip: str, name: str) -> str:
    """Adds a number to a name that is taken, as that of a copied handheld is."""
    free, number = name, 1
    while is_taken(database, chip, free):
        number += 1
        free = f"{name[: MOST_LETTERS - 4].strip()} {number}"
    return free
