"""The page's routes for Undo and Redo, which may ask first and which name what they acted on."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from fastapi import APIRouter

from dicetower.campaign.entry_json import Reporter
from dicetower.campaign.undo_warnings import undo_warning
from dicetower.db.log import can_undo
from dicetower.play.request_model import Given
from dicetower.web.app_state import TheTracker

if TYPE_CHECKING:
    from dicetower.campaign.campaign import Campaign

router = APIRouter(prefix="/page/campaigns/{campaign_id}")


class Target(Given):
    entry: str | None = None  # By default, the newest.
    confirmed: bool = False


@router.post("/undo")
def undo(tracker: TheTracker, campaign_id: str, target: Target) -> dict[str, Any]:
    """Undoes an entry, unless there is a question to ask first: then answers with that."""
    with tracker.campaign(campaign_id) as campaign, campaign.database.writing():
        standing = (each.entry.id for each in campaign.log(newest=True) if can_undo(each))
        entry_id = target.entry or next(standing, None)
        if entry_id and not target.confirmed and (question := undo_warning(campaign, entry_id)):
            return {"question": question, "target": _report(campaign, entry_id)}
        return {"target": _report(campaign, campaign.undo(entry_id).entry.undoes())}


@router.post("/redo")
def redo(tracker: TheTracker, campaign_id: str, target: Target) -> dict[str, Any]:
    with tracker.campaign(campaign_id) as campaign, campaign.database.writing():
        return {"target": _report(campaign, campaign.redo(target.entry).entry.redoes())}


def _report(campaign: Campaign, entry_id: str | None) -> dict[str, Any]:
    logged = campaign.find(entry_id or "")
    assert logged is not None  # It was found earlier in the same transaction.
    return Reporter(campaign).report(logged)
