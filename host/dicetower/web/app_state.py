"""Holds the tracker's state, which every route is given."""

from __future__ import annotations

from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from fastapi import Depends, Request

from dicetower.campaign import catalog
from dicetower.db.database import open_database
from dicetower.errors import NotFound
from dicetower.user_input import quote

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

    from dicetower.bridge.service import Bridge
    from dicetower.campaign.campaign import Campaign
    from dicetower.sim.child_process import SimulatedHandheld
    from dicetower.smart_dice.service import SmartDice
    from dicetower.web.players.sharing import Sharing


@dataclass
class Tracker:
    folder: Path
    bridge: Bridge
    handheld: SimulatedHandheld | None
    stopping: bool = False  # Ends the event streams, which the server would otherwise wait for.
    sharing: Sharing | None = None  # The players' view, while it is on the LAN.
    smart: SmartDice | None = None

    @contextmanager
    def campaign(self, campaign_id: str) -> Iterator[Campaign]:
        """Opens a campaign on a connection that belongs to the calling thread."""
        with open_database(self.folder) as database:
            campaign = catalog.by_id(database, campaign_id)
            if campaign is None:
                raise NotFound(f"no campaign has the id {quote(campaign_id)}")
            yield campaign


async def _tracker(request: Request) -> Tracker:
    tracker: Tracker = request.app.state.tracker
    return tracker


TheTracker = Annotated[Tracker, Depends(_tracker)]
