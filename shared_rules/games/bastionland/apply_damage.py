"""What damage does: armor, HP, a Scar, STR, the save, and the wrecking of vehicles.

Each blow is recorded as a hit: [target, number of dice, armor, damage, outcome], followed by
the STR that was saved against if a save was due. A pool that was entered as its highest is one die.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.dice.die import HIGHEST, Die, Throw, die_name
from shared_rules.engine.fight import end_if_decided
from shared_rules.engine.pending_changes import PendingChanges
from shared_rules.engine.result_text import caption
from shared_rules.games.bastionland.common import explain, passes, save_throw, story, weigh
from shared_rules.games.bastionland.game import (
    ASSUMED_SCORE,
    GAME,
    GONE,
    at_zero,
    has,
    is_thing,
    scar_entry,
)
from shared_rules.on_demand import on_demand
from shared_rules.state.sheets import is_player, name_of, read, seated

if TYPE_CHECKING:
    from collections.abc import Generator
    from typing import Any

    from shared_rules.engine.play import Result
    from shared_rules.engine.result_text import ResultText
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Table

MAX_ARMOR = 3


class Blows(PendingChanges):
    """The blows of one action. Only those of an attack can leave a Scar."""

    def __init__(self, table: Table, attack: bool, pierce: bool = False) -> None:
        super().__init__(table)
        self.attack, self.pierce = attack, pierce
        self.hits: list[list[Any]] = []
        self.facts: dict[str, Any] = {"hits": self.hits}

    def strike(self, target: str, dice: list[Die], amount: int = 0) -> Generator[Any, Any, None]:
        """Throws a pool, or deals the amount. Whoever is inside what it wrecks takes a d6."""
        queue = [(target, dice, "At " + name_of(self.table, target))]
        while queue:
            who, dice, note = queue.pop(0)
            if has(self.table[who], GONE):
                continue
            count = len(dice)
            if dice:
                bulk = [(0, count, HIGHEST)]
                faces = yield Throw(dice, note, target + who, lambda a, _, b: max(a or 0, b), bulk)
                amount, count = max(faces), count - faces.count(0)
                best = faces.index(amount)
                self.dropped += [self.thrown + at for at in range(len(faces)) if at != best]
                self.thrown += len(faces)
            weigh(self, who)
            sheet = self.table[who]
            armor = 0 if self.pierce and who == target else min(sheet.get("armor", 0), MAX_ARMOR)
            damage = max(0, amount - armor)
            hit: list[Any] = [who, count, armor, damage, self.harm(who, damage, who == target)]
            self.hits.append(hit)
            if hit[4] == "wounded":
                hit.append(self.table[who]["str"])
                note = f"{damage} damage: STR save!"
                faces = yield save_throw(sheet["name"], "str", hit[5], note, target + who + "save")
                self.thrown += 1
                if not passes(faces[0], hit[5]):
                    hit[4] = self.fail_save(who)
            yield hit[4]
            for each in sheet.get("occupants", ()) if hit[4] == "wrecked" else ():
                if each in seated(self.table):
                    die = Die(6, name_of(self.table, each))
                    queue.append((each, [die], sheet["name"] + " is wrecked"))

    def fail_save(self, who: str) -> str:
        """Gives the condition that comes of failing a blow's STR save, and returns it."""
        mark = "routed" if read(self.table, who, "kind") == "detachment" else "critical_damage"
        self.change("put", who, "conditions", mark)
        self.set(who, "tended", None)
        return mark

    def harm(self, who: str, damage: int, aimed: bool) -> str:
        """Deals damage that has got past armor. Returns the outcome before any save."""
        if not damage:
            return "no_damage"
        sheet = self.table[who]
        hp = sheet.get("hp", 0)
        if is_thing(sheet):
            self.change("drain", who, "hp", damage, None, "wrecked")
            return "wrecked" if damage >= hp else "damaged"
        end = at_zero(sheet, "str")
        # A drain knows no game, and would take a missing score for 0.
        self.set(who, "str", sheet.get("str", ASSUMED_SCORE))
        self.change("drain", who, "hp", damage, "str", end)
        if damage > hp:
            return "wounded" if self.table[who]["str"] else end
        if damage < hp or not (aimed and self.attack) or not is_player(sheet):
            return "damaged"
        self.change("push", who, "scars", damage)
        scar = scar_entry(self.table, damage)
        if scar:
            text = ": ".join([scar[name] for name in ("name", "text") if name in scar])
            self.facts["scars"] = self.facts.get("scars", []) + [text]
        return "scar"

    def finish(self) -> Result:
        end_if_decided(self, GAME)
        self.facts["damage"], self.facts["outcome"] = (
            self.hits[0][3:5] if self.hits else (0, "no_damage")
        )
        return self.result(self.facts)


@on_demand
def _verdict(hit: list[Any]) -> str:
    if hit[4] == "damaged":
        return f"{hit[3]} damage"
    return f"Scar {hit[3]}" if hit[4] == "scar" else caption(hit[4])


@on_demand
def tell_hits(entry: Entry, table: Table, title: str) -> ResultText:
    """A step to a line, since the handheld shows about 25 characters across."""
    hits, why, at = entry.result["hits"], [], 0
    for hit in hits:
        who, count, armor, damage = hit[:4]
        pool = entry.dice[at : at + count]
        at += count
        if len(hits) > 1:
            why.append(name_of(table, who) + ": " + _verdict(hit))
        if count > 1:
            why.append("Highest of " + ", ".join([str(die[1]) for die in pool]))
        best = max(pool, key=lambda die: die[1]) if pool else [0, entry.params["amount"]]
        if pool and best[2] & HIGHEST:
            from shared_rules.dice.names import thrown_name

            why.append(f"H{thrown_name(best)[1:]}: {best[1]}")
            pool = []  # Nobody has said which die it was on.
        if armor:
            why.append(f"{best[1]} -{armor} armor = {damage} damage")
        else:
            why.append(f"{damage} damage" + (" on the " + die_name(best[0]) if pool else ""))
        if len(hit) > 5:
            face = entry.dice[at][1]
            at += 1
            saved = "Save passed: " if passes(face, hit[5]) else "Save failed: "
            why.append(saved + explain(face, "str", hit[5]))
    return story(entry, title, _verdict(hits[0]), why + entry.result.get("scars", []))
