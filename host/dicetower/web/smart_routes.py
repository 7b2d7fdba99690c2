"""The routes that find smart dice, and give them to players."""

from __future__ import annotations

from fastapi import APIRouter

from dicetower.db.database import open_database
from dicetower.errors import NotFound
from dicetower.smart_dice import registry
from dicetower.smart_dice.listing import Listing, SmartDie, stored_dice
from dicetower.smart_dice.registry import DieSettings
from dicetower.user_input import quote
from dicetower.web.app_state import TheTracker
from dicetower.web.models import Failure

router = APIRouter(prefix="/api/dice", responses={"4XX": {"model": Failure}})


@router.get("")
def list_dice(tracker: TheTracker) -> Listing:
    """The smart dice that have been added, and any others that a search has found."""
    with open_database(tracker.folder) as database:
        dice = stored_dice(database)
    return tracker.smart.listing(dice) if tracker.smart else Listing(dice=dice)


@router.post("/search", status_code=204)
def search_for_dice(tracker: TheTracker) -> None:
    """Starts a search, which takes ten seconds."""
    if tracker.smart:
        tracker.smart.search()


@router.put("/{die_id}")
def keep_die(tracker: TheTracker, die_id: str, settings: DieSettings) -> SmartDie:
    """Adds a die that the last search found, or changes one that has been added."""
    with open_database(tracker.folder) as database, database.writing():
        if stored := registry.by_id(database, die_id):
            registry.configure(database, stored, settings)
        elif advert := tracker.smart and tracker.smart.found(die_id):
            registry.add(database, advert, settings)
        else:
            raise NotFound(f"no die with the id {quote(die_id)} has been found")
        (die,) = (each for each in stored_dice(database) if each.id == die_id)
    return tracker.smart.listing([die]).dice[0] if tracker.smart else die


@router.delete("/{die_id}", status_code=204)
def forget_die(tracker: TheTracker, die_id: str) -> None:
    with open_database(tracker.folder) as database, database.writing():
        if registry.by_id(database, die_id) is None:
            raise NotFound(f"no die has the id {quote(die_id)}")
        registry.forget(database, die_id)
