"""The public route of Electric Bastionland's NPC generator."""

from __future__ import annotations

from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from dicetower.games.bastionland.npc_generator import members
from dicetower.play.request_model import Given
from dicetower.web.app_state import TheTracker
from dicetower.web.models import Failure

router = APIRouter(prefix="/api", responses={"4XX": {"model": Failure}})


class Casting(Given):
    kind: str | None = Field(
        None, description="person, crowd, mockery, machine, alien or monstrosity. By default, any."
    )
    seed: str | None = Field(None, description="Repeats the result that had it.")
    rerolls: dict[str, int] = Field(
        default_factory=dict, description="How often each line is rolled again, by its `part`."
    )
    campaign: str | None = Field(None, description="The id of the campaign to tie it to.")


class Line(BaseModel):
    part: str
    label: str
    text: str


class Member(BaseModel):
    kind: str
    seed: str
    name: str
    lines: list[Line]
    values: dict[str, Any] = Field(description="One character, as a party file has it.")
    notes: str = Field(description="The description, which is the GM's secret.")


@router.post("/cast")
def make_up(tracker: TheTracker, casting: Casting) -> Member:
    """Makes up a member of Electric Bastionland's cast, and changes nothing."""
    table = {}
    if casting.campaign is not None:
        with tracker.campaign(casting.campaign) as campaign:
            members.require_bastionland(campaign)
            table = campaign.table()
    return Member(**members.make_up(casting.kind, casting.seed, table, casting.rerolls).as_json())
