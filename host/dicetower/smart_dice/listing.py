"""Lists the smart dice for the GM."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pydantic import BaseModel, Field

from dicetower.bridge.devices import players_characters
from dicetower.smart_dice import registry

if TYPE_CHECKING:
    from dicetower.db.database import Database


class SmartDie(BaseModel):
    id: str = Field(description="The die's own, which stays when it is renamed.")
    name: str
    size: str = Field(default="", description="Such as d20, d00 or dF. Empty while it is unknown.")
    size_is_its_own: bool = Field(default=False, description="If not, it can be set.")
    characters: list[str] = Field(default=[], description="Whose it is, in the current campaign.")
    connected: bool = False
    battery: int | None = Field(default=None, description="Percent.")
    last: str = Field(default="", description="Its last throw, and what became of that.")
    problem: str = ""


class Found(BaseModel):
    id: str
    name: str


class Listing(BaseModel):
    dice: list[SmartDie]
    found: list[Found] = Field(default=[], description="Others, that the last search saw.")
    searching: bool = False
    notice: str = Field(default="", description="Why there is no Bluetooth, if there is none.")


def stored_dice(database: Database) -> list[SmartDie]:
    ids = players_characters(database)
    return [
        SmartDie(
            id=stored.id,
            name=stored.name,
            size=stored.size,
            size_is_its_own=stored.sure,
            characters=[name for name, subject in ids.items() if subject in stored.characters],
        )
        for stored in registry.everything(database)
    ]
