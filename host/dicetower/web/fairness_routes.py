"""The public route for the fairness of a campaign's dice. It is in docs/reference/http-api.md."""

from __future__ import annotations

from typing import Any

from fastapi import APIRouter

from dicetower.stats.fairness.report import report
from dicetower.web.app_state import TheTracker
from dicetower.web.file_routes import Players
from dicetower.web.models import Failure

router = APIRouter(prefix="/api", responses={"4XX": {"model": Failure}})


@router.get("/campaigns/{campaign_id}/fairness")
def read_fairness(
    tracker: TheTracker, campaign_id: str, players: Players = False
) -> list[dict[str, Any]]:
    """Each die's histogram and verdict, as `dicetower fairness --json` gives them."""
    with tracker.campaign(campaign_id) as campaign:
        return report(campaign, players=players)
