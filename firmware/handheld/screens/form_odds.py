"""Works out a form's chance of success, as one line of text."""

from __future__ import annotations

from typing import TYPE_CHECKING

from micropython import const

from shared_rules.engine.odds import OutcomeSearch
from shared_rules.errors import Refusal

if TYPE_CHECKING:
    from collections.abc import Iterator

    from shared_rules.engine.definitions import Action
    from shared_rules.engine.play import Params
    from shared_rules.state.sheets import Table

_MOST_STEPS = const(6000)
_GOOD = const(("success", "critical_success", "hit"))


def chances(action: Action, table: Table, params: Params) -> Iterator[str]:
    """Yields "" while it works, and last the line, unless the rule would refuse."""
    if [param for param in action.params if param.required and param.name not in params]:
        return
    params.pop(action.boost, None)
    line = ""
    for label in [""] + [param.label for param in action.params if param.name == action.boost]:
        search = OutcomeSearch(action, table, params, _MOST_STEPS)
        try:
            while search.step():
                yield ""
        except Refusal:
            break
        if max([out_of for _, out_of in search.chances]) == 1:
            break  # No die is thrown, as in an ambush, so there is no chance to speak of.
        line += (f", {label} " if label else "") + _percent(search.chances)
        params[action.boost] = True
    yield line if "," in line else line and "Chance " + line


def _percent(found: dict[tuple[str, int], int]) -> str:
    good, whole = 0, 1
    for (outcome, out_of), ways in found.items():
        if outcome in _GOOD:
            good, whole = good * out_of + ways * whole, whole * out_of
    percent = (200 * good + whole) // (2 * whole)
    # What is merely unlikely never reads as impossible, nor the likely as certain.
    if percent == 0 and good:
        return "<1%"
    return ">99%" if percent == 100 and good < whole else f"{percent}%"
