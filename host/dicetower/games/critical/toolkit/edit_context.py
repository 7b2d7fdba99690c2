"""The context and the checks that every change to the toolkit shares."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from dicetower.campaign import marks
from dicetower.campaign.scene_slots import now_at
from dicetower.db.database import new_tag
from dicetower.errors import StaleRequest
from dicetower.games.critical.toolkit.cached_state import current_state
from dicetower.games.critical.toolkit.request_models import MOST_NAME
from dicetower.user_input import fold, quote, read_text
from shared_rules.errors import Refusal

if TYPE_CHECKING:
    from collections.abc import Collection, Mapping

    from dicetower.campaign.campaign import Campaign
    from dicetower.games.critical.toolkit.state import Component, Counter, Facts

GAME = "critical"
_ID_LENGTH = 5


class EditContext:
    """A snapshot of a campaign and its toolkit. Make and use it within one transaction."""

    def __init__(self, campaign: Campaign) -> None:
        if campaign.game != GAME:
            raise Refusal(f"the toolkit is for Critical, and {campaign.name} is another game")
        self.campaign = campaign
        self.table = campaign.table()
        self.episode, self.scene = now_at(self.table)
        self.state = current_state(campaign)

    def mark(self, kind: str, do: str, facts: Facts, *, public: bool) -> None:
        marks.record(self.campaign, kind, {"do": do} | facts, secret=not public)

    def refuse_unless_at(self, episode: int | None, scene: int | None = None) -> None:
        if episode not in (None, self.episode) or scene not in (None, self.scene):
            raise StaleRequest(f"play has moved on to episode {self.episode}, scene {self.scene}")


def new_id(taken: Collection[str]) -> str:
    # Random, since a running number would tell the players how much is still to come.
    while (key := new_tag(_ID_LENGTH)) in taken:
        pass
    return key


def read_name(name: str, others: Mapping[str, Component | Counter], own: str = "") -> str:
    name = read_text(name, "name", MOST_NAME)
    if any(key != own and fold(other.name) == fold(name) for key, other in others.items()):
        raise Refusal(f"name: there is one called {quote(name)} already")
    return name


def differences(now: Facts, wanted: Facts, was: Mapping[str, Any], what: str) -> Facts:
    """Returns the wanted values that are new. Refuses if the author saw others, given in `was`."""
    for name, value in was.items():
        if name not in now:
            raise Refusal(f"was: {quote(name)} is not known; expected {', '.join(now)}")
        if now[name] not in (value, wanted.get(name, value)):
            raise StaleRequest(f"{what}: {name} has meanwhile become {quote(now[name])}")
    return {name: value for name, value in wanted.items() if value != now[name]}


def as_edit(key: str, name: str, changes: Facts) -> Facts:
    """Returns the facts of a mark.

    Its `name` is only for the log, so a new name goes in `rename`.
    """
    renamed = {"rename": changes["name"]} if "name" in changes else {}
    return changes | renamed | {"id": key, "name": name}
