"""The GM's side of the players' view: its links, and reveals. See docs/reference/http-api.md."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from dicetower.campaign.entry_json import Reporter
from dicetower.campaign.reveals import reveal
from dicetower.errors import NotFound, StaleRequest
from dicetower.user_input import quote
from dicetower.web.app_state import TheTracker, Tracker
from dicetower.web.models import Failure
from dicetower.web.players.app import LOCAL_PATH

if TYPE_CHECKING:
    from dicetower.web.players.link import Link

router = APIRouter(responses={"4XX": {"model": Failure}})


class PlayersLinks(BaseModel):
    local: str = Field(description="The players' view on this computer.")
    lan: str | None = Field(description="The same on the LAN, or null without `--lan`.")
    watching: int = Field(description="How many pages on the LAN have it open.")


@router.get("/api/players")
def read_players_links(tracker: TheTracker, request: Request) -> PlayersLinks:
    """Where the players' view is."""
    sharing = tracker.sharing
    return PlayersLinks(
        local=f"http://{request.url.netloc}{LOCAL_PATH}",
        lan=sharing.link.url if sharing else None,
        watching=sharing.feed.watching() if sharing else 0,
    )


@router.post("/api/players/link")
def renew_players_link(tracker: TheTracker, request: Request) -> PlayersLinks:
    """Replaces the link on the LAN. The old one stops working, for open pages too."""
    _link(tracker).renew()
    return read_players_links(tracker, request)


@router.post("/api/campaigns/{campaign_id}/log/{entry_id}/reveal")
def reveal_roll(tracker: TheTracker, campaign_id: str, entry_id: str) -> dict[str, Any]:
    """Shows a secret roll to the players, and returns the new entry that says so."""
    with tracker.campaign(campaign_id) as campaign:
        if campaign.find(entry_id) is None:
            raise NotFound(f"{campaign.name} has no entry with the id {quote(entry_id)}")
        mark = reveal(campaign, entry_id)
        return Reporter(campaign).report(mark)


@router.get("/page/players/qr.svg", include_in_schema=False)
def draw_code(tracker: TheTracker) -> Response:
    return Response(_link(tracker).as_svg(), media_type="image/svg+xml")


def _link(tracker: Tracker) -> Link:
    if tracker.sharing is None:
        raise StaleRequest("the players' view is not on the LAN: start the tracker with --lan")
    return tracker.sharing.link
