"""Plans, shows and ends scenes, and runs the episode's clock."""

from __future__ import annotations

from typing import TYPE_CHECKING

from dicetower.errors import StaleRequest
from dicetower.games.critical.toolkit.edit_context import EditContext, differences
from dicetower.games.critical.toolkit.request_models import MOST_NAME, MOST_SCENES
from dicetower.games.critical.toolkit.state import SCENE, SCENE_KINDS, Clock
from dicetower.games.critical.toolkit.view import scenes_ahead
from dicetower.play.actions import play_action
from dicetower.user_input import read_text
from shared_rules.errors import Refusal

if TYPE_CHECKING:
    from dicetower.campaign.scene_slots import Slot
    from dicetower.games.critical.toolkit.request_models import (
        ClockMove,
        Ending,
        Plan,
        SceneEdit,
        SceneMove,
    )
    from dicetower.games.critical.toolkit.state import Facts


def end(context: EditContext, ending: Ending) -> None:
    """Ends the named scene or episode. Refuses if it has ended, so that two clicks end only one."""
    if ending.what == "scene" and ending.scene is None:
        raise Refusal("scene: say which one ends")
    context.refuse_unless_at(ending.episode, ending.scene)
    play_action(context.campaign, f"end-{ending.what}", {}, None)


def plan(context: EditContext, plan: Plan) -> None:
    """Logs one mark for all the secret scenes, and one for any that the players have seen."""
    numbers = [edit.scene for edit in plan.scenes]
    if len(set(numbers)) < len(numbers):
        raise Refusal("scenes: a scene is given twice")
    rows: dict[bool, list[Facts]] = {False: [], True: []}
    for edit in plan.scenes:
        slot = plan.episode, edit.scene
        if edit.shown is False and slot in context.state.shown_scenes:
            raise StaleRequest(
                f"scene {edit.scene} has meanwhile been shown, so players would see this"
            )
        if changes := _changes(context, slot, edit):
            rows[slot in context.state.shown_scenes].append(changes | {"scene": edit.scene})
    for public, scenes in rows.items():
        if scenes:
            context.mark(SCENE, "plan", {"episode": plan.episode, "scenes": scenes}, public=public)
    if len(scenes_ahead(EditContext(context.campaign))) > max(
        MOST_SCENES, len(scenes_ahead(context))
    ):
        raise Refusal(f"at most {MOST_SCENES} scenes can be prepared ahead")


def _face(context: EditContext, slot: Slot) -> Facts:
    scene = context.state.scene(slot)
    return {"title": scene.title, "kinds": list(scene.kinds)}


def _changes(context: EditContext, slot: Slot, edit: SceneEdit) -> Facts:
    what = f"scene {edit.scene}"
    wanted: Facts = {}
    if edit.title is not None:
        wanted["title"] = edit.title.strip() and read_text(edit.title, f"{what}: title", MOST_NAME)
    if edit.kinds is not None:
        wanted["kinds"] = [kind for kind in SCENE_KINDS if kind in edit.kinds]
    return differences(_face(context, slot), wanted, edit.was, what)


def move(context: EditContext, move: SceneMove) -> None:
    context.refuse_unless_at(move.episode, move.scene)
    slot = context.episode, context.scene
    if (move.do == "show") == (slot in context.state.shown_scenes):
        return
    face = _face(context, slot) if move.do == "show" else {}
    if face and not any(face.values()):
        raise Refusal("the scene has no title or kind to show")
    context.mark(
        SCENE, move.do, face | {"episode": context.episode, "scene": context.scene}, public=True
    )


def move_clock(context: EditContext, move: ClockMove, now_ms: int) -> None:
    """Starts, pauses or resets the clock. Logs nothing if that would change nothing."""
    context.refuse_unless_at(move.episode)
    clock = context.state.clocks.get(context.episode, Clock())
    running = clock.since_ms is not None
    if {"start": not running, "pause": running, "reset": clock != Clock()}[move.do]:
        when = {} if move.do == "reset" else {"at": now_ms}
        context.mark(SCENE, move.do, {"episode": context.episode} | when, public=False)
