"""The routes that list handhelds, give them roles, and sync them on a command's behalf."""

from __future__ import annotations

from typing import Any

from fastapi import APIRouter

from dicetower.bridge import devices, registry
from dicetower.bridge.devices import Assignment, Device
from dicetower.db.database import open_database
from dicetower.errors import NotFound
from dicetower.play.request_model import Given
from dicetower.user_input import quote
from dicetower.web.app_state import TheTracker
from dicetower.web.models import Failure

router = APIRouter(responses={"4XX": {"model": Failure}})


class Wish(Given):
    port: str | None
    move: bool = False
    adopt: bool = False


@router.get("/api/handhelds")
def list_handhelds(tracker: TheTracker) -> list[Device]:
    """Those on a link, and then the rest that this laptop has met."""
    with open_database(tracker.folder) as database:
        return devices.devices(database, tracker.bridge.handhelds())


@router.patch("/api/handhelds/{handheld_id}")
def assign_handheld(tracker: TheTracker, handheld_id: str, given: Assignment) -> Device:
    """Changes its name or role. One that is away is told when it is next in touch."""
    with open_database(tracker.folder) as database:
        if registry.by_chip(database, handheld_id) is None:
            raise NotFound(f"no handheld has the id {quote(handheld_id)}")
        devices.assign(database, handheld_id, given)
    return next(each for each in list_handhelds(tracker) if each.id == handheld_id)


@router.delete("/page/handhelds/{handheld_id}", status_code=204, include_in_schema=False)
def forget_handheld(tracker: TheTracker, handheld_id: str) -> None:
    with open_database(tracker.folder) as database:
        devices.forget(database, handheld_id)


@router.post("/page/sync", include_in_schema=False)
def sync_handhelds(tracker: TheTracker, wish: Wish) -> dict[str, Any]:
    return tracker.bridge.sync(wish.port, move=wish.move, adopt=wish.adopt)._asdict()
