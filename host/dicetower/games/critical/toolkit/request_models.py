"""The request bodies of the toolkit's routes. Fields may be added here, and never taken away."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import Field

from dicetower.play.request_model import Given

MOST_SCENES = 100  # From the present episode on.
MOST_COMPONENTS = 100
MOST_COUNTERS = 20
MOST_NAME = 200
MOST_TEXT = 10_000
MOST_COUNT = 999

SceneKind = Literal["narrative", "roleplay", "investigation", "action"]
ComponentKind = Literal["card", "token", "other"]
Episode = Annotated[int, Field(ge=0, le=999_999_999)]
SceneNumber = Annotated[int, Field(ge=1, le=999_999_999)]
Count = Annotated[int, Field(ge=0, le=MOST_COUNT)]
Most = Annotated[int, Field(ge=1, le=MOST_COUNT)]


class Guarded(Given):
    was: dict[str, Any] = Field(
        default_factory=dict, description="The edit is refused unless these values still hold."
    )


class Ending(Given):
    what: Literal["scene", "episode"]
    episode: Episode = Field(description="Refused unless play is still in it.")
    scene: SceneNumber | None = Field(None, description="Refused unless play is still in it.")


class SceneEdit(Guarded):
    scene: SceneNumber
    title: str | None = None
    kinds: list[SceneKind] | None = None
    shown: bool | None = Field(None, description="If false, refused for a scene that is shown.")


class Plan(Given):
    episode: Episode
    scenes: list[SceneEdit] = Field(max_length=MOST_SCENES)


class SceneMove(Given):
    do: Literal["show", "hide"]
    episode: Episode | None = Field(None, description="Refused unless play is still in it.")
    scene: SceneNumber | None = Field(None, description="Refused unless play is still in it.")


class ClockMove(Given):
    do: Literal["start", "pause", "reset"]
    episode: Episode | None = Field(None, description="Refused unless play is still in it.")


class Healing(Given):
    cards: int = Field(ge=1, le=9, description="How many each PC may remove.")
    statuses: dict[str, list[str]] = Field(
        default_factory=dict, description="By PC's name, the Statuses that go before any Wound."
    )
    was: dict[str, int] = Field(
        default_factory=dict, description="By PC's name. Refused unless they have as many Wounds."
    )


class NewComponent(Given):
    name: str
    kind: ComponentKind = "card"
    text: str = Field("", description="What the players read when it is shown or given.")
    lent: bool = Field(False, description="Given, it still goes back at the episode's end.")
    due: Episode | None = Field(None, description="The episode it is for; the present by default.")


class ComponentEdit(Guarded):
    name: str | None = None
    kind: ComponentKind | None = None
    text: str | None = None
    lent: bool | None = None
    due: Episode | None = None


class ComponentMove(Given):
    do: Literal["show", "give", "use", "take-back"]
    to: str | None = Field(None, description="For `give`, a PC's name. Else the party has it.")


class NewCounter(Given):
    name: str
    value: Count = 0
    most: Most | None = None
    shown: bool = False


class CounterEdit(Guarded):
    name: str | None = None
    value: Count | None = None
    most: Most | None = Field(None, description="Null takes the maximum away.")


class CounterMove(Given):
    do: Literal["step", "show", "hide"]
    by: int = Field(1, ge=-MOST_COUNT, le=MOST_COUNT, description="For `step`.")
