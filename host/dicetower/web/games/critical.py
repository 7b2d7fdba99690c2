"""Critical's GM toolkit. These routes are public: each is in docs/reference/http-api.md."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING, Any

from fastapi import APIRouter

from dicetower.games.critical.toolkit import components, counters, healing, request_models, scenes
from dicetower.games.critical.toolkit.edit_context import EditContext
from dicetower.games.critical.toolkit.view import Toolkit, toolkit_of
from dicetower.web.app_state import TheTracker
from dicetower.web.models import Failure

if TYPE_CHECKING:
    from collections.abc import Callable

    from dicetower.campaign.campaign import Campaign

router = APIRouter(
    prefix="/api/campaigns/{campaign_id}/toolkit", responses={"4XX": {"model": Failure}}
)


def overview(campaign: Campaign) -> dict[str, Any]:
    return {"toolkit": toolkit_of(EditContext(campaign)).model_dump()}


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def _change(tracker: TheTracker, campaign_id: str, do: Callable[..., None], *given: Any) -> Toolkit:
    with tracker.campaign(campaign_id) as campaign, campaign.database.writing():
        do(EditContext(campaign), *given)
        return toolkit_of(EditContext(campaign))


@router.get("")
def read_toolkit(tracker: TheTracker, campaign_id: str) -> Toolkit:
    """The scenes, clock, components and counters of a campaign of Critical, secrets included."""
    with tracker.campaign(campaign_id) as campaign, campaign.database.reading():
        return toolkit_of(EditContext(campaign))


@router.post("/end")
def end_scene_or_episode(
    tracker: TheTracker, campaign_id: str, ending: request_models.Ending
) -> Toolkit:
    """Plays `end-scene` or `end-episode`, unless the one that is named has ended already."""
    return _change(tracker, campaign_id, scenes.end, ending)


@router.patch("/scenes")
def plan_scenes(tracker: TheTracker, campaign_id: str, plan: request_models.Plan) -> Toolkit:
    """Sets the titles and kinds of some of an episode's scenes. They are secret until shown."""
    return _change(tracker, campaign_id, scenes.plan, plan)


@router.post("/scene")
def move_scene(tracker: TheTracker, campaign_id: str, move: request_models.SceneMove) -> Toolkit:
    """Shows the present scene's title and kinds to the players, or hides them."""
    return _change(tracker, campaign_id, scenes.move, move)


@router.post("/clock")
def move_clock(tracker: TheTracker, campaign_id: str, move: request_models.ClockMove) -> Toolkit:
    """Starts, pauses or resets the present episode's clock."""
    return _change(tracker, campaign_id, scenes.move_clock, move, now_ms())


@router.post("/healing")
def heal_party(tracker: TheTracker, campaign_id: str, wanted: request_models.Healing) -> Toolkit:
    """Plays `heal` for every PC who has something to remove: for all of them, or for none."""
    return _change(tracker, campaign_id, healing.heal_party, wanted)


@router.post("/components", status_code=201)
def add_component(
    tracker: TheTracker, campaign_id: str, new: request_models.NewComponent
) -> Toolkit:
    """Prepares a component in secret. It comes last in the answer's list."""
    return _change(tracker, campaign_id, components.add, new)


@router.patch("/components/{component_id}")
def edit_component(
    tracker: TheTracker, campaign_id: str, component_id: str, edit: request_models.ComponentEdit
) -> Toolkit:
    """Changes a component. If the players have it, they see the change."""
    return _change(tracker, campaign_id, components.edit, component_id, edit)


@router.post("/components/{component_id}")
def move_component(
    tracker: TheTracker, campaign_id: str, component_id: str, move: request_models.ComponentMove
) -> Toolkit:
    """Shows, gives or takes back a component, or uses up a clue token."""
    return _change(tracker, campaign_id, components.move, component_id, move)


@router.delete("/components/{component_id}")
def delete_component(tracker: TheTracker, campaign_id: str, component_id: str) -> Toolkit:
    """Deletes a component that the players do not have."""
    return _change(tracker, campaign_id, components.remove, component_id)


@router.post("/counters", status_code=201)
def add_counter(tracker: TheTracker, campaign_id: str, new: request_models.NewCounter) -> Toolkit:
    """Makes a counter. It comes last in the answer's list."""
    return _change(tracker, campaign_id, counters.add, new)


@router.patch("/counters/{counter_id}")
def edit_counter(
    tracker: TheTracker, campaign_id: str, counter_id: str, edit: request_models.CounterEdit
) -> Toolkit:
    """Changes a counter's name, value or maximum."""
    return _change(tracker, campaign_id, counters.edit, counter_id, edit)


@router.post("/counters/{counter_id}")
def move_counter(
    tracker: TheTracker, campaign_id: str, counter_id: str, move: request_models.CounterMove
) -> Toolkit:
    """Steps a counter up or down, shows it to the players, or hides it."""
    return _change(tracker, campaign_id, counters.move, counter_id, move)


@router.delete("/counters/{counter_id}")
def delete_counter(tracker: TheTracker, campaign_id: str, counter_id: str) -> Toolkit:
    """Deletes a counter."""
    return _change(tracker, campaign_id, counters.remove, counter_id)
