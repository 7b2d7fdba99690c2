"""A form's chance of success, in a line."""

from __future__ import annotations

from typing import TYPE_CHECKING

from micropython import const

from shared_rules.games.odds import Walk
from shared_rules.refusal import Refusal

if TYPE_CHECKING:
    from shared_rules.games.declare import Action
    from shared_rules.games.play import Params
    from shared_rules.table.sheets import Table

_MOST_STEPS = const(6000)
_GOOD = ("success", "critical_success", "hit")


def chances(action: Action, table: Table, params: Params) -> str:
    """Nothing, if the rule would refuse."""
    params.pop(action.boost, None)
    plain = _percent(action, table, params)
    for param in action.params:
        if plain and param.name == action.boost:
            params[param.name] = True
            boosted = _percent(action, table, params)
            if boosted:
                return f"{plain}, {param.label} {boosted}"
    return plain and "Chance " + plain


def _percent(action: Action, table: Table, params: Params) -> str:
    if [param for param in action.params if param.required and param.name not in params]:
        return ""
    try:
        found = Walk(action, table, params, _MOST_STEPS).chances
    except Refusal:
        return ""
    good, whole = 0, 1
    for (outcome, out_of), ways in found.items():
        if outcome in _GOOD:
            good, whole = good * out_of + ways * whole, whole * out_of
    percent = (200 * good + whole) // (2 * whole)
    # What is merely unlikely never reads as impossible, nor the likely as certain.
    if percent == 0 and good:
        return "<1%"
    return ">99%" if percent == 100 and good < whole else f"{percent}%"
