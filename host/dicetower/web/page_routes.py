"""Routes that only the tracker's own page uses. They may change with it."""

from __future__ import annotations

from typing import Annotated, Any

from fastapi import APIRouter, Path
from fastapi.responses import StreamingResponse

from dicetower.campaign import catalog, party
from dicetower.campaign.samples import read_sample
from dicetower.db import handheld_notices
from dicetower.db.database import open_database
from dicetower.play import conflicts
from dicetower.play.request_model import Given
from dicetower.web import events
from dicetower.web.app_state import TheTracker
from dicetower.web.game_fields import describe_games

router = APIRouter(prefix="/page")


class Sample(Given):
    game: str
    name: str = ""


class Handheld(Given):
    port: str


class Settlement(Given):
    cure: str | None = None
    dice: str | None = None


@router.get("/events")
async def stream_events(tracker: TheTracker) -> StreamingResponse:
    return StreamingResponse(events.stream(tracker), media_type="text/event-stream")


@router.get("/games")
def list_games() -> dict[str, Any]:
    return describe_games()


@router.post("/sample", status_code=204)
def start_sample(tracker: TheTracker, sample: Sample) -> None:
    name, given = read_sample(sample.game)
    with open_database(tracker.folder) as database:
        party.import_party(database, given, sample.name or name)
    tracker.bridge.follow()


@router.post("/bring", status_code=204)
def bring_handheld(tracker: TheTracker, handheld: Handheld) -> None:
    with open_database(tracker.folder) as database:
        catalog.require_current(database)
    tracker.bridge.bring(handheld.port)


@router.post("/campaigns/{campaign_id}/conflicts/{conflict_id}", status_code=204)
def settle_conflict(
    tracker: TheTracker, campaign_id: str, conflict_id: int, settlement: Settlement
) -> None:
    with tracker.campaign(campaign_id) as campaign:
        conflicts.settle(campaign, conflict_id, settlement.cure, settlement.dice)


@router.delete("/campaigns/{campaign_id}/conflicts", status_code=204)
def settle_conflicts(tracker: TheTracker, campaign_id: str, upto: int) -> None:
    """One that arrives after the page has drawn its list stays."""
    with tracker.campaign(campaign_id) as campaign:
        conflicts.settle_all(campaign, upto)


@router.delete("/notices/{notice_id}", status_code=204)
def dismiss_notice(tracker: TheTracker, notice_id: Annotated[int, Path(ge=0, lt=2**63)]) -> None:
    with open_database(tracker.folder) as database:
        handheld_notices.dismiss(database, notice_id)
