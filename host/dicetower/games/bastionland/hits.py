"""Reads the blows in a logged entry, and checks them against sheets that have changed since."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from dicetower.merge.apply_changes import applicable
from shared_rules.games.bastionland.apply_damage import Blows
from shared_rules.games.bastionland.common import passes
from shared_rules.games.bastionland.game import GONE, has, is_thing
from shared_rules.state.changes import apply

if TYPE_CHECKING:
    from collections.abc import Iterator

    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Table

ATTACKS = ("attack", "resolve")
DAMAGING_ACTIONS = (*ATTACKS, "damage", "collide")


class Hit(NamedTuple):
    """One blow, as `Blows` records it."""

    target: str
    dice: int
    armor: int
    damage: int
    outcome: str
    saved_against: int | None = None  # The STR of the save, whose die follows the pool's.


def hits_of(entry: Entry) -> list[Hit]:
    return [Hit(*hit[: len(Hit._fields)]) for hit in entry.result["hits"]]


def changed_hits(entry: Entry, before: Table) -> Iterator[dict[str, Any]]:
    """Yields the saves and Scars that come out differently when the blows land on `before`."""
    blows: dict[str, list[tuple[Hit, int | None]]] = {}
    thrown = 0
    for hit in hits_of(entry):
        thrown += hit.dice
        face = None
        if hit.saved_against is not None:
            _, face, *_ = entry.dice[thrown]
            thrown += 1
        if hit.damage:
            blows.setdefault(hit.target, []).append((hit, face))
    table, attacked = dict(before), _attacked(entry)
    for change in applicable(before, entry.action, entry.changes):
        operation, who, *_ = change
        if operation == "drain":
            hit, face = blows[who].pop(0)
            for difference in _compare(hit, face, table, who in attacked):
                yield difference | {"subject": who}
        apply(table, [change])


def _attacked(entry: Entry) -> Any:
    """Returns those whom the entry attacks, as against those whom it hurts in another way."""
    if entry.action in ATTACKS:
        return entry.result.get("target") or entry.params.get("target", [])
    return entry.params.get("who") if entry.params.get("attack") else []


def _compare(hit: Hit, face: int | None, table: Table, attack: bool) -> Iterator[dict[str, Any]]:
    """Deals the blow again by the rules, and yields how that differs from what was announced."""
    who = hit.target
    if has(table[who], GONE):
        yield {"what": "down_already"}
        return
    again = Blows({who: table[who]}, attack)
    outcome = again.harm(who, hit.damage, aimed=True)
    sheet = again.table[who]
    if is_thing(sheet) or has(sheet, GONE):
        return
    score, mark, had_passed = sheet["str"], again.fail_save(who), hit.outcome == "wounded"
    if face is None:
        if outcome == "wounded":
            yield {"what": "save_owed", "score": score, "mark": mark}
    elif outcome != "wounded":
        yield {"what": "save_not_due", "mark": None if had_passed else mark}
    elif passes(face, score) != had_passed:
        what = "save_fails" if had_passed else "save_passes"
        yield {"what": what, "face": face, "score": score, "mark": mark}
    if (outcome == "scar") != (hit.outcome == "scar"):
        yield {"what": "scar_owed" if outcome == "scar" else "scar_not_due", "scar": hit.damage}


def throwers_of(entry: Entry) -> list[str]:
    """Returns who threw each die: each pool of damage, and then the save of whoever took it."""
    facts = entry.params | entry.result
    attackers = _listed(facts["who"]) if entry.action in ATTACKS else []
    aimed = _listed(facts.get("target", [])) + ([] if attackers else _listed(facts["who"]))
    found: list[str] = []
    wreck = False
    for hit in hits_of(entry):
        thrower = attackers[0] if len(attackers) == 1 else ""
        if hit.target not in aimed:
            thrower = hit.target  # Whoever is inside a wreck throws their own d6.
        elif wreck and hit.dice == 1:
            sides, *_ = entry.dice[len(found)]
            if sides == 6:
                thrower = ""  # This may be that d6, or the pool that was aimed at them.
        found += [thrower] * min(hit.dice, len(entry.dice))
        found += [hit.target] * (hit.saved_against is not None)
        wreck = wreck or hit.outcome == "wrecked"
    return found


def _listed(value: Any) -> list[Any]:
    return [value] if isinstance(value, str) else list(value)
