"""What the three rolls with criticals have in common."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.dice.die import signed
from shared_rules.engine.definitions import CHARACTER, FLAG, NUMBER, ONCE, OWN, Param
from shared_rules.state.sheets import name_of

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Table

WHO = Param("who", CHARACTER, "Who")
BONUS = Param("bonus", NUMBER, "Bonus", (-999, 999), start=0, when=OWN)
PLOT = Param("plot", FLAG, "Plot point", when=ONCE)


def reaching(needs: int, special: tuple[int, ...] = ()) -> Callable[[Any, int, Any], Any]:
    """Makes one die's `fold`: a special face stays itself, and any other reaches `needs` or not."""
    return lambda _, place, face: face if face in special else -1 if face < needs else 0


def explain_total(entry: Entry, terms: list[tuple[int, str]], needs: int) -> list[str]:
    """Explains a total from its natural die, such as "61 -5 bonus = 56 vs 60"."""
    total, text = entry.dice[0][1], ""
    for amount, label in terms:
        if amount:
            total += amount
            text += " " + signed(amount) + " " + label
    text = str(entry.dice[0][1]) + (f"{text} = {total}" if text else "")
    if total != entry.result["total"]:
        text += ", Max Roll " + str(entry.result["total"])
    why = [f"{text} vs {needs}"]
    if "plot" in entry.result.get("flags", ()):
        why.append("Plot point: no critical")
    return why


def titled(entry: Entry, table: Table, text: str) -> str:
    return name_of(table, entry.actor) + ": " + text if entry.actor else text
