"""New characters and foes, from the few cards that the rulebook describes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.engine.add_remove import (
    COUNT,
    HIDDEN,
    NAME,
    add_characters,
    describe_added,
    free_names,
)
from shared_rules.engine.definitions import CHOICE, NUMBER, ONCE, TEXT, Action, Param
from shared_rules.engine.pending_changes import diceless
from shared_rules.engine.result_text import caption
from shared_rules.errors import Refusal
from shared_rules.games.critical.skills import ATTRIBUTES, SKILLS

if TYPE_CHECKING:
    from typing import Any

    from shared_rules.engine.pending_changes import PendingChanges
    from shared_rules.engine.play import Params

_OCCUPATIONS = ("military", "coder", "scientist", "analyst")  # In the order of their attributes.
_BACKGROUNDS = {
    "mercenary": ("athletics", "combat", "driving"),
    "special_forces": ("athletics", "stealth", "survival"),
}
_EQUIPMENT = {
    "glass-4": {"name": "Glass-4", "bonus": {"knowledge": 1}, "reroll": ["know-how"]},
    "medical_drone": {"name": "Medical Drone", "bonus": {"perception": 1}, "heals": 1, "uses": 2},
}


def _create(pending: PendingChanges, params: Params) -> dict[str, Any]:
    occupation, skills = params["occupation"], params.get("skills", ())
    if skills and not len(set(skills)) == len(skills) == 3:
        raise Refusal("a background gives three different skills")
    if "background" in params and not skills:
        if occupation != "military":
            raise Refusal("that is a Military background: name three skills instead")
        skills = _BACKGROUNDS[params["background"]]
    if "weapon" in params and "damage" not in params:
        raise Refusal("a weapon needs its damage")
    sheet = {
        "main": ATTRIBUTES[_OCCUPATIONS.index(occupation)],
        "skills": list(skills),
        "equipment": [_EQUIPMENT[name] for name in sorted(set(params.get("equipment", ())))],
    }
    if "damage" in params:
        sheet["weapons"] = [{"name": params.get("weapon", "Weapon"), "damage": params["damage"]}]
    return add_characters(pending, free_names(pending.table, params, caption(occupation)), sheet)


def _add_foe(pending: PendingChanges, params: Params) -> dict[str, Any]:
    sheet = {param.name: params.get(param.name, param.start) for param in _CARD}
    sheet["side"], sheet["hidden"] = "npc", params.get("hidden")
    sheet["combat_table"] = {"target": params.get("damage", 2), "flame": "suppressive_fire"}
    return add_characters(pending, free_names(pending.table, params, "Foe"), sheet)


_CREATE = (
    Param("occupation", CHOICE, "Occupation", _OCCUPATIONS, required=True, start="military"),
    NAME,
    Param("background", CHOICE, "Background", tuple(sorted(_BACKGROUNDS)), when=ONCE),
    Param(
        "skills",
        CHOICE,
        "Or 3 skills",
        SKILLS,
        many=True,
        when=ONCE,
        follows="background",
        columns=3,
    ),
    Param("equipment", CHOICE, "Equipment", tuple(sorted(_EQUIPMENT)), many=True, when=ONCE),
    Param("damage", NUMBER, "Weapon dmg", (1, 20), when=ONCE),
    Param("weapon", TEXT, "Weapon name", when=ONCE),
)
_CARD = (
    Param("difficulty", NUMBER, "Difficulty", (1, 20), start=2),
    Param("attack", NUMBER, "Attack dice", (1, 20), start=1),
    Param("health", NUMBER, "Health", (1, 999), start=3),
)
_FOE = _CARD + (COUNT, NAME, Param("damage", NUMBER, "Damage", (1, 20), start=2), HIDDEN)
ACTIONS = (
    Action("create", _CREATE, diceless(_create), describe_added, dice=False),
    Action("add-foe", _FOE, diceless(_add_foe), describe_added, dice=False),
)
