"""Lets smart dice fill in the tracker's unfinished roll."""

from __future__ import annotations

import time
from functools import partial
from typing import TYPE_CHECKING, Any

from dicetower.campaign import catalog
from dicetower.smart_dice.assign_throws import TRACKER, Slot, Waiting
from dicetower.web import roll_steps, typed_faces
from dicetower.web.play_helpers import result_of
from shared_rules.engine.smart_dice import fill, missing

if TYPE_CHECKING:
    from dicetower.campaign.campaign import Campaign
    from dicetower.db.database import Database


class PendingRollTarget:
    """Offers the unfinished roll to smart dice. `progress` is what the last throw led to."""

    def __init__(self) -> None:
        self.waiting: Waiting | None = None
        self.progress: dict[str, Any] | None = None

    def look(self, database: Database) -> None:
        """Updates `waiting`.

        Call this after every commit, as a wait starts when it is seen here.
        """
        before, self.waiting = self.waiting, None
        with database.reading():
            campaign = catalog.current(database)
            if campaign is None or (found := roll_steps.awaiting_dice(campaign)) is None:
                return
            table, key = campaign.table(), typed_faces.key_of(*found)
            taken = typed_faces.places_in(campaign, key)
        roll, throw = found
        who = roll.play.params.get("who", [])
        self.waiting = Waiting(
            key=key,
            since=before.since if before and before.key == key else time.monotonic(),
            where="in the tracker",
            role=TRACKER,
            characters=(),
            table=table,
            who=who if isinstance(who, list) else [who],
            secret=roll.play.action.secret,
            slots=[Slot(place, die.kind, die.label) for place, die in missing(throw).items()],
            fill=partial(self._fill, campaign, key),
            typed=taken,
        )

    def _fill(self, campaign: Campaign, key: str, place: int, number: int) -> bool:
        with campaign.database.writing():
            found = roll_steps.awaiting_dice(campaign)
            if found is None or typed_faces.key_of(*found) != key:
                return False
            roll, throw = found
            if place in typed_faces.places_in(campaign, key) or not fill(
                roll.play, throw, place, number
            ):
                return False
            logged = roll_steps.advance(campaign, roll, campaign.table())
            entry = result_of(campaign, logged) if logged else None
            progress = {"id": roll.id, "entry": entry, "roll": roll_steps.unfinished(campaign)}
        self.progress = progress
        self.look(campaign.database)
        return True
