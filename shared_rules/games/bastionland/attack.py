"""The attack: which dice go into the pool against each target."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.dice.die import Die
from shared_rules.games.bastionland.damage import Blows, explain_hits, verdict
from shared_rules.games.bastionland.save import GONE, refuse_if
from shared_rules.games.declare import CHARACTER, CHOICE, FLAG, ONCE, Action, Param
from shared_rules.games.play import Result
from shared_rules.games.story import Story
from shared_rules.refusal import Refusal
from shared_rules.table.sheets import name_of, wielded

if TYPE_CHECKING:
    from shared_rules.games.play import Params, Rule
    from shared_rules.table.entry import Entry
    from shared_rules.table.sheets import Sheet, Table

DAMAGE_DICE = ("d4", "d6", "d8", "d10", "d12", "d20")
DISABLING = GONE + ("critical_damage", "paralysed", "catatonic", "routed")


def _attack(table: Table, params: Params) -> Rule:
    attackers, targets = params["who"], params["target"]
    if not attackers or not targets:
        raise Refusal("an attack needs an attacker and a target")
    for who in attackers:
        refuse_if(table[who], DISABLING, "attack")
    for who in params.get("impaired", ()):
        if who not in attackers:
            raise Refusal(name_of(table, who) + " is named as Impaired but is not attacking")
    pools = []
    for target in targets:
        refuse_if(table[target], GONE, "be attacked")
        if target in attackers:
            raise Refusal(name_of(table, target) + " is both attacker and target")
        pool: list[Die] = []
        for who in attackers:
            pool += _dice_of(who, table[who], table[target], target == targets[0], params)
        if not pool:
            raise Refusal("only Blast reaches a second target")
        pools.append((target, pool))
    blows = Blows(table)
    for target, pool in pools:
        yield from blows.strike(target, pool, "At " + name_of(table, target))
    first = blows.hits[0]
    facts = {"outcome": first[4], "damage": first[3], "hits": blows.hits}
    return Result(facts, blows.changes, blows.dropped)


def _dice_of(who: str, attacker: Sheet, target: Sheet, first: bool, params: Params) -> list[Die]:
    """One attacker's weapons and then bonuses, against one target."""
    name = attacker["name"]
    crowd, at_crowd = attacker.get("kind") == "detachment", target.get("kind") == "detachment"
    overwhelming = crowd and not at_crowd
    weapons = wielded(attacker) or [{"name": "Unarmed"}]
    blast = [weapon for weapon in weapons if overwhelming or weapon.get("blast")]
    if not first and not blast:
        return []
    outnumbered = at_crowd and not crowd
    if who in params.get("impaired", ()) or (outnumbered and not blast):
        return [Die(4, name + ": Impaired")]
    pool = [
        (weapon.get("damage", "d4"), weapon["name"])
        for weapon in (blast if outnumbered or not first else weapons)
    ]
    if who == params["who"][0]:
        pool += [(die, "bonus") for die in params.get("bonus", ())]
    if overwhelming:
        pool.append(("d12", "Detachment"))
    if params.get("helpless"):
        pool.append(("d12", "helpless"))
    return [Die(int(die[1:]), name + ": " + reason) for die, reason in pool]


def _tell(entry: Entry, table: Table) -> Story:
    who = ", ".join([name_of(table, each) for each in entry.params["who"]])
    whom = ", ".join([name_of(table, each) for each in entry.params["target"]])
    hits = entry.result["hits"]
    return Story(who + " → " + whom, verdict(hits[0]), explain_hits(hits, entry.dice, table))


ATTACK = Action(
    "attack",
    (
        Param("who", CHARACTER, "Who", required=True, many=True),
        Param("target", CHARACTER, "Target", required=True, many=True),
        Param("bonus", CHOICE, "Bonus", DAMAGE_DICE, many=True, when=ONCE),
        Param("impaired", CHARACTER, "Impaired", many=True, when=ONCE, among="who"),
        Param("helpless", FLAG, "Helpless", when=ONCE),
    ),
    _attack,
    _tell,
    repeats=False,
)
ACTIONS = (ATTACK,)
