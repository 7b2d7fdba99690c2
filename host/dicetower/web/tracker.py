"""What every route works on."""

from __future__ import annotations

from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from fastapi import Depends, Request

from dicetower.campaign import shelf
from dicetower.campaign.database import open_database
from dicetower.campaign.values import quote
from shared_rules.errors import Refusal

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

    from dicetower.bridge.service import Bridge
    from dicetower.campaign.campaign import Campaign
    from dicetower.sim.child import SimulatedHandheld
    from dicetower.smart.service import SmartDice
    from dicetower.web.players.lan import Sharing


class Missing(Refusal):
    """The request names something that is not there."""


class Conflict(Refusal):
    """The request was made for a state of things that has passed."""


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
        """The campaign, on a connection that belongs to the calling thread."""
        with open_database(self.folder) as database:
            campaign = shelf.by_id(database, campaign_id)
            if campaign is None:
                raise Missing(f"no campaign has the id {quote(campaign_id)}")
            yield campaign


async def _tracker(request: Request) -> Tracker:
    tracker: Tracker = request.app.state.tracker
    return tracker


TheTracker = Annotated[Tracker, Depends(_tracker)]
