"""New characters and foes, who need no more than a name."""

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
from shared_rules.engine.definitions import NUMBER, Action, Param
from shared_rules.engine.pending_changes import diceless

if TYPE_CHECKING:
    from typing import Any

    from shared_rules.engine.pending_changes import PendingChanges
    from shared_rules.engine.play import Params


def _join(pending: PendingChanges, params: Params, usual: str, side: str | None) -> dict[str, Any]:
    hp = params.get("hp") or None
    sheet = {"side": side, "hp": hp, "max_hp": hp, "hidden": params.get("hidden")}
    return add_characters(pending, free_names(pending.table, params, usual), sheet)


_HP = Param("hp", NUMBER, "HP", (1, 9999), start=10)
_create = diceless(lambda pending, params: _join(pending, params, "Hero", None))
_add_foe = diceless(lambda pending, params: _join(pending, params, "Foe", "npc"))
ACTIONS = (
    Action("create", (NAME, _HP), _create, describe_added, dice=False),
    Action("add-foe", (_HP, COUNT, NAME, HIDDEN), _add_foe, describe_added, dice=False),
)
