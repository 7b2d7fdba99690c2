"""Whose die each of an entry's is. Some actions throw dice for several characters."""

from __future__ import annotations

from contextlib import suppress
from itertools import count
from typing import TYPE_CHECKING, Any

from shared_rules.engine.play import Play
from shared_rules.engine.roll_action import ROLL
from shared_rules.errors import Refusal
from shared_rules.state.entry import Entry

if TYPE_CHECKING:
    from collections.abc import Callable

    from dicetower.stats.fairness.past_fields import PastFields

# In these, whoever acts throws every die, even if the roll is abandoned.
_OWN = {
    *("roll", "named-roll", "attack", "save", "reaction", "retreat", "blast-count", "scar-roll"),
    *("check", "npc-attack", "take-cover", "help", "find-weakness", "attribute", "task"),
    *("ambush", "sphincter", "control-factor", "table-roll", "generate-attribute"),
}


def owners_of(entry: Entry, game: str, past: PastFields) -> list[str]:
    """A character's id for each die, or nothing where the entry does not say for sure."""
    found: list[Any] = []
    if rule := _RULES.get((game, entry.action)):
        # It was abandoned before it had a result, or is from a later version.
        with suppress(LookupError, TypeError, ValueError, Refusal):
            found = rule(entry, past)
    elif entry.action in _OWN:
        found = [entry.actor] * len(entry.dice)
    owners = [each if isinstance(each, str) else "" for each in found]
    return (owners + [""] * len(entry.dice))[: len(entry.dice)]


def _of_blows(entry: Entry, past: PastFields) -> list[Any]:
    """Each pool of damage, and then the save of the one who took it."""
    facts = entry.params | entry.result
    attackers = facts["who"] if entry.action in ("attack", "resolve") else []
    attackers, aimed = _listed(attackers), _listed(facts.get("target", []))
    aimed += [] if attackers else _listed(facts["who"])
    found: list[Any] = []
    wreck = False
    for hit in entry.result["hits"]:
        thrower = attackers[0] if len(attackers) == 1 else ""
        if hit[0] not in aimed:
            thrower = hit[0]  # Whoever is inside a wreck throws their own d6.
        elif wreck and hit[1] == 1 and entry.dice[len(found)][0] == 6:
            thrower = ""  # It may be that d6, or the pool that was aimed at them.
        found += [thrower] * min(hit[1], len(entry.dice)) + [hit[0]] * (len(hit) > 5)
        wreck = wreck or hit[4] == "wrecked"
    return found


def _listed(value: Any) -> list[Any]:
    return [value] if isinstance(value, str) else list(value)


def _of_manoeuvre(entry: Entry, past: PastFields) -> list[Any]:
    return [entry.params["who" if entry.params.get("risk") else "target"]]


def _of_savers(entry: Entry, past: PastFields) -> list[Any]:
    """The PCs in turn for initiative, and the leader for morale."""
    return _listed(entry.result["who"])


def _of_group(entry: Entry, past: PastFields) -> list[Any]:
    """A D12 for each PC in turn, with their D8 after it, and then each round of rerolls."""
    params = entry.params
    every = [
        (roll[0], kind)
        for roll in entry.result["roll"]
        for kind in ("c12", "c8")
        if kind == "c12" or roll[0] in params.get("hero", ())
    ]
    slots = list(every)
    for number in count(1):
        name = f"reroll{number}" if number > 1 else "reroll"
        picked = {"c12": params.get(name, ()), "c8": params.get(f"{name}_d8", ())}
        if not (again := [(who, kind) for who, kind in every if who in picked[kind]]):
            break
        slots += again
    fits = [kind for _, kind in slots] == [die[0] for die in entry.dice[: len(slots)]]
    return [who for who, _ in slots] if fits else []


def _rollers(entry: Entry) -> dict[str, int]:
    """Each one's initiative, in the order that they rolled it."""
    rows = [row for row in entry.changes if row[0] == "set" and row[2] == "initiative"]
    return {row[1]: row[3] for row in rows if row[3] is not None}


def _of_d20_each(entry: Entry, past: PastFields) -> list[Any]:
    return list(_rollers(entry))


def _of_notation_each(entry: Entry, past: PastFields) -> list[Any]:
    """Each one's notation is played again, and has to come to the total that they got."""
    found: list[Any] = []
    for who, total in _rollers(entry).items():
        expr = past.read(entry, who, "initiative_roll") or entry.params.get("roll", "d20")
        play = Play(ROLL, {"expr": expr}, entry.dice[len(found) :])
        again = play.advance({})
        used = [place for place in play.used if place is not None]
        if not isinstance(again, Entry) or again.result["total"] != total:
            return []
        if used != list(range(len(used))):
            return []
        found += [who] * len(used)
    return found


_RULES: dict[tuple[str, str], Callable[[Entry, PastFields], list[Any]]] = {
    ("bastionland", "attack"): _of_blows,
    ("bastionland", "resolve"): _of_blows,
    ("bastionland", "damage"): _of_blows,
    ("bastionland", "collide"): _of_blows,
    ("bastionland", "manoeuvre"): _of_manoeuvre,
    ("bastionland", "initiative"): _of_savers,
    ("bastionland", "morale"): _of_savers,
    ("critical", "group-check"): _of_group,
    ("critical", "initiative"): _of_group,
    ("exp", "initiative"): _of_d20_each,
    ("free", "initiative"): _of_notation_each,
}
