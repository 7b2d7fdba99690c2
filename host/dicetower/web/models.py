"""The bodies of the public routes. Fields may be added here, and never taken away."""

from __future__ import annotations

from typing import Any

from pydantic import BaseModel, Field

from dicetower.play.request_model import Given


class Choice(Given):
    campaign: str = Field(description="A campaign's id.")


class Renaming(Given):
    name: str


class Edit(Given):
    values: dict[str, Any] | None = Field(
        None, description="New values by field, as a party file has them."
    )
    typed: dict[str, str] | None = Field(
        None, description="In place of `values`: text by field, as `dicetower edit` takes it."
    )
    was: dict[str, Any] = Field(
        default_factory=dict, description="The edit is refused unless these values still hold."
    )


class Intent(Given):
    action: str = Field(description="An action of the game, or `roll` for notation.")
    params: dict[str, str | int | bool | list[str]] = Field(
        default_factory=dict, description="As `dicetower do` takes them. `roll` takes `expr`."
    )


class Attempt(Intent):
    key: str | None = Field(
        None, min_length=1, max_length=100, description="A request repeated with it plays once."
    )


class WholePlay(Attempt):
    dice: str | None = Field(None, description="Faces of real dice, as `--dice` takes them.")


class CampaignInfo(BaseModel):
    id: str
    name: str
    game: str
    current: bool


class Deleted(BaseModel):
    copy_path: str = Field(serialization_alias="copy", description="The file that restores it.")


class Sheet(BaseModel):
    id: str
    values: dict[str, Any] = Field(description="Every field, as a party file has it.")


class Party(BaseModel):
    position: int = Field(description="That of the newest log entry which the sheets include.")
    shared: Sheet
    characters: list[Sheet]


class LogPage(BaseModel):
    entries: list[dict[str, Any]] = Field(description="As `dicetower log --json`, newest first.")
    more: bool = Field(description="Whether there are older entries.")


class Failure(BaseModel):
    error: str = Field(description="The cause, in words for people.")
