"""What damage does: armor, HP, a Scar, STR, the save, and the wrecking of vehicles.

Each blow is recorded as a hit: [target, number of dice, armor, damage, outcome], followed by
the STR that was saved against if a save was due.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.dice.die import Die, die_name
from shared_rules.games.bastionland.save import ASSUMED_SCORE, GONE, explain, passes, save_die
from shared_rules.games.play import Throw
from shared_rules.games.story import caption
from shared_rules.table.changes import apply
from shared_rules.table.sheets import name_of

if TYPE_CHECKING:
    from collections.abc import Generator
    from typing import Any

    from shared_rules.dice.die import Thrown
    from shared_rules.table.changes import Change
    from shared_rules.table.sheets import Table

MAX_ARMOR = 3


class Blows:
    """The blows of one action. Each meets the table as the ones before it left it."""

    def __init__(self, table: Table) -> None:
        self.table = dict(table)
        self.hits: list[list[Any]] = []
        self.changes: list[Change] = []
        self.dropped: list[int] = []
        self._thrown = 0

    def strike(self, target: str, dice: list[Die], note: str) -> Generator[Throw, Any, None]:
        """Throws an attack's pool. Whoever is inside a target that it wrecks takes a d6."""
        queue = [(target, dice, note)]
        while queue:
            victim, dice, note = queue.pop(0)
            sheet = self.table[victim]
            if any(mark in GONE for mark in sheet.get("conditions", ())):
                continue
            faces = yield Throw(dice, note, target + victim)
            best = faces.index(max(faces))
            self.dropped += [self._thrown + at for at in range(len(faces)) if at != best]
            self._thrown += len(faces)
            armor = min(sheet.get("armor", 0), MAX_ARMOR)
            damage = max(0, faces[best] - armor)
            hit = [victim, len(faces), armor, damage, self._harm(victim, damage, victim == target)]
            self.hits.append(hit)
            if hit[4] == "wounded":
                yield from self._save(hit, target + victim + "save")
            elif hit[4] == "wrecked":
                for inside in sheet.get("occupants", ()):
                    if inside in self.table and not self.table[inside].get("removed"):
                        die = Die(6, name_of(self.table, inside))
                        queue.append((inside, [die], sheet["name"] + " is wrecked"))

    def _change(self, change: Change) -> None:
        self.changes.append(change)
        apply(self.table, [change])

    def _harm(self, victim: str, damage: int, attacked: bool) -> str:
        if not damage:
            return "no_damage"
        sheet = self.table[victim]
        kind, hp = sheet.get("kind"), sheet.get("hp", 0)
        if kind in ("vehicle", "structure"):
            self._change(["drain", victim, "hp", damage, None, "wrecked"])
            return "wrecked" if damage >= hp else "damaged"
        end = "wiped_out" if kind == "detachment" else "dead"
        if "str" not in sheet:  # A drain knows no game, and would take a missing score for 0.
            self._change(["set", victim, "str", ASSUMED_SCORE])
        self._change(["drain", victim, "hp", damage, "str", end])
        if damage > hp:
            return "wounded" if self.table[victim]["str"] else end
        if damage == hp and attacked and sheet.get("side", "pc") == "pc":
            self._change(["push", victim, "scars", damage])
            return "scar"
        return "damaged"

    def _save(self, hit: list[Any], purpose: str) -> Generator[Throw, Any, None]:
        sheet = self.table[hit[0]]
        score = sheet["str"]
        note = f"{hit[3]} damage: STR save!"
        (face,) = yield Throw([save_die(sheet, "str", score)], note, purpose)
        self._thrown += 1
        hit.append(score)
        if not passes(face, score):
            hit[4] = "routed" if sheet.get("kind") == "detachment" else "critical_damage"
            self._change(["put", hit[0], "conditions", hit[4]])


def verdict(hit: list[Any]) -> str:
    damage, outcome = hit[3], hit[4]
    if outcome == "damaged":
        return f"{damage} damage"
    return f"Scar {damage}" if outcome == "scar" else caption(outcome)


def explain_hits(hits: list[list[Any]], dice: list[Thrown], table: Table) -> list[str]:
    """A step to a line, since the handheld shows about 25 characters across."""
    lines = []
    at = 0
    for hit in hits:
        victim, count, armor, damage = hit[:4]
        pool = dice[at : at + count]
        at += count
        if len(hits) > 1:
            lines.append(name_of(table, victim) + ": " + verdict(hit))
        if count > 1:
            lines.append("Highest of " + ", ".join([str(die[1]) for die in pool]))
        best = max(pool, key=lambda die: die[1])
        if armor:
            lines.append(f"{best[1]} -{armor} armor = {damage} damage")
        else:
            lines.append(f"{damage} damage on the {die_name(best[0])}")
        if len(hit) > 5:
            face = dice[at][1]
            at += 1
            saved = "Save passed: " if passes(face, hit[5]) else "Save failed: "
            lines.append(saved + explain(face, "str", hit[5]))
    return lines
