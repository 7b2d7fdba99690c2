"""Stores the smart dice that this laptop connects to, and whose each is, in its settings."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from dicetower.bridge.devices import players_characters
from dicetower.campaign import catalog
from dicetower.smart_dice.pixels import SIZES
from dicetower.user_input import fold, quote, read_character
from shared_rules.errors import Refusal

if TYPE_CHECKING:
    from collections.abc import Iterable

    from dicetower.db.database import Database
    from dicetower.smart_dice.pixels import Advert

_PREFIX = "smart/"


class StoredDie(BaseModel):
    model_config = ConfigDict(frozen=True, extra="allow")

    id: str
    name: str
    size: str = ""
    sure: bool = False  # The die itself has said its size.
    characters: list[str] = []  # Ids, in any campaign.


class DieSettings(BaseModel, extra="forbid", strict=True):
    """Whatever is left out stays as it is."""

    characters: list[str] | None = Field(
        default=None, description="Names, in the current campaign. With none it is the table's."
    )
    size: str | None = Field(default=None, description="For a die that does not know its own.")


def everything(database: Database) -> list[StoredDie]:
    query = "SELECT value FROM settings WHERE name GLOB ? ORDER BY name"
    found = []
    for (value,) in database.sql.execute(query, (_PREFIX + "*",)).fetchall():
        with suppress(ValidationError):  # It can be added again.
            found.append(StoredDie.model_validate_json(value))
    return [each if each.size in SIZES else each.model_copy(update={"size": ""}) for each in found]


def by_id(database: Database, die_id: str) -> StoredDie | None:
    return next((each for each in everything(database) if each.id == die_id), None)


def id_called(dice: Iterable[StoredDie | Advert], name: str) -> str | None:
    """Returns the id of the die with this name or id, and refuses a name that two dice share."""
    ids = [each.id for each in dice if fold(name) in (each.id, fold(each.name))]
    if len(ids) > 1:
        raise Refusal(f"several dice are called {quote(name)}: use an id, {' or '.join(ids)}")
    return ids[0] if ids else None


def save(database: Database, stored: StoredDie) -> None:
    database.set_setting(_PREFIX + stored.id, stored.model_dump_json())


def add(database: Database, advert: Advert, settings: DieSettings) -> StoredDie:
    """Stores a die that has been found. Call it, `configure` and `forget` inside a transaction."""
    new = StoredDie(id=advert.id, name=advert.name or advert.id)
    return configure(database, by_id(database, advert.id) or new, settings)


def configure(database: Database, stored: StoredDie, settings: DieSettings) -> StoredDie:
    """Sets a die's characters and size, and stores it."""
    if settings.characters is not None:
        here, ids = catalog.require_current(database).table(), players_characters(database)
        chosen = [read_character(name, ids, "characters") for name in settings.characters]
        elsewhere = [each for each in stored.characters if each not in here]
        stored = stored.model_copy(update={"characters": list(dict.fromkeys(chosen + elsewhere))})
    if settings.size is not None:
        size = next((each for each in SIZES if fold(each) == fold(settings.size)), None)
        if size is None:
            raise Refusal(f"size: {quote(settings.size)} is not one of {', '.join(SIZES)}")
        if stored.sure and size != stored.size:
            raise Refusal(f"size: {stored.name} says that it is a {stored.size}")
        stored = stored.model_copy(update={"size": size})
    save(database, stored)
    return stored


def forget(database: Database, die_id: str) -> None:
    database.sql.execute("DELETE FROM settings WHERE name = ?", (_PREFIX + die_id,))
