"""The roll that a Scar may bring: it becomes a maximum, if it is higher than the old one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.dice.evaluate import roll
from shared_rules.engine.definitions import CHARACTER, CHOICE, NOTATION, ONCE, Action, Param
from shared_rules.engine.pending_changes import PendingChanges
from shared_rules.engine.result_text import caption
from shared_rules.errors import Refusal
from shared_rules.games.bastionland.common import apply_bulky, refuse_if, with_remarks
from shared_rules.games.bastionland.game import ABILITIES, ASSUMED_SCORE, GONE, scar_entry
from shared_rules.state.sheets import name_of

if TYPE_CHECKING:
    from shared_rules.engine.play import Params, Rule
    from shared_rules.engine.result_text import ResultText
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Table

_HIGHEST = 999  # That a sheet can hold.


def _given(table: Table, params: Params, name: str = "dice", usual: str = "") -> str:
    """Returns a parameter, or if it is left out, what the Scars table has for their last Scar."""
    scar = scar_entry(table, table[params["who"]].get("scars", [0])[-1])
    value: str = params.get(name) or scar.get(name) or usual
    if not value:
        raise Refusal("say which dice to roll: no Scars table has them for their last Scar")
    return value


def _scar_roll(table: Table, params: Params) -> Rule:
    who = params["who"]
    sheet = table[who]
    refuse_if(sheet, GONE, "roll for a Scar")
    expr, name = _given(table, params), _given(table, params, "raises", "hp")
    now: int = sheet.get(name, 0 if name == "hp" else ASSUMED_SCORE)
    old = sheet.get("max_" + name, now)
    pending = PendingChanges(table)
    apply_bulky(pending, who)
    yield ""
    total = yield from pending.counting(roll(expr, sheet["name"]), "")
    if total > old:
        # A score that is left out would otherwise follow its maximum.
        pending.set(who, name, pending.table[who].get(name, now))
        pending.change("add", who, "max_" + name, 0, min(total, _HIGHEST), None)
    return pending.result({"total": total, "needs": old, "ability": name, "expr": expr})


def _describe(entry: Entry, table: Table) -> ResultText:
    result = entry.result
    total, old, name = result["total"], result["needs"], caption("max_" + result["ability"])
    why = "{}: {} {} {} {}".format(result["expr"], total, ">" if total > old else "≤", name, old)
    verdict = f"{name} {min(total, _HIGHEST)}" if total > old else "No higher"
    return with_remarks(entry, name_of(table, entry.actor) + ": Scar roll", verdict, [why])


_PARAMS = (
    Param("who", CHARACTER, "Who", required=True),
    Param("dice", NOTATION, "Roll", when=ONCE, offers=lambda *_: ["d6", "2d6", "3d6", "d20"]),
    Param("raises", CHOICE, "Raises", ("hp",) + ABILITIES, when=ONCE),
)
ACTIONS = (Action("scar-roll", _PARAMS, _scar_roll, _describe, repeats=False, notation=_given),)
