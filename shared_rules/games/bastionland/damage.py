"""Damage that is dealt apart from the turns of a fight: traps, falls and collisions."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.dice.die import Die
from shared_rules.engine.definitions import CHARACTER, CHOICE, FLAG, NUMBER, ONCE, Action, Param
from shared_rules.errors import Refusal
from shared_rules.games.bastionland.apply_damage import Blows, describe_hits
from shared_rules.games.bastionland.common import refuse_if, targets
from shared_rules.games.bastionland.game import DAMAGE_DICE, GONE, is_thing
from shared_rules.state.sheets import name_of, names_of, present

if TYPE_CHECKING:
    from shared_rules.engine.play import Params, Rule
    from shared_rules.engine.result_text import ResultText
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Table


def _damage(table: Table, params: Params) -> Rule:
    if not params["who"]:
        raise Refusal("damage needs someone to take it")
    if ("amount" in params) == bool(params.get("dice")):
        raise Refusal("damage needs either an amount or dice")
    for who in params["who"]:
        refuse_if(table[who], GONE, "take damage")
    pending = Blows(table, params.get("attack", False), params.get("pierce", False))
    dice = [Die(int(die[1:]), "Damage") for die in params.get("dice", ())]
    for who in params["who"]:
        yield from pending.strike(who, dice, params.get("amount", 0))
    return pending.finish()


def _collide(table: Table, params: Params) -> Rule:
    who, target, heavier = params["who"], params["target"], params.get("heavier")
    if table[who].get("kind") != "vehicle":
        raise Refusal(name_of(table, who) + " is not a vehicle")
    if target == who or target in table[who].get("occupants", ()):
        raise Refusal(name_of(table, who) + " cannot collide with itself or its occupants")
    if heavier not in (None, who, target):
        raise Refusal(name_of(table, params["heavier"]) + " is not in the collision")
    for each in (who, target):
        refuse_if(table[each], GONE, "collide")
    pending = Blows(table, False)
    for by, each in ((who, target), (target, who)):
        if is_thing(table[by]):
            dice = [Die(6, "Collision")]
            if by == heavier:
                dice.append(Die(12, name_of(table, by) + ": heavier"))
            yield from pending.strike(each, dice)
    return pending.finish()


def _describe(entry: Entry, table: Table) -> ResultText:
    if entry.action == "damage":
        return describe_hits(entry, table, names_of(table, entry.params["who"]) + ": Damage")
    title = name_of(table, entry.actor) + " hits " + name_of(table, entry.params["target"])
    return describe_hits(entry, table, title)


def _vehicles(table: Table, params: Params) -> list[str]:
    return [each for each in present(table) if table[each].get("kind") == "vehicle"]


def _colliding(table: Table, params: Params) -> list[str]:
    return [params[name] for name in ("who", "target") if name in params]


_DAMAGE = (
    Param("who", CHARACTER, "Who", required=True, many=True),
    Param("amount", NUMBER, "Amount", (0, 999), start=1, when=ONCE, follows="dice"),
    Param("dice", CHOICE, "Or dice", DAMAGE_DICE, many=True, when=ONCE, follows="amount"),
    Param("attack", FLAG, "An attack", when=ONCE),
    Param("pierce", FLAG, "No armor", when=ONCE),
)
_COLLIDE = (
    Param("who", CHARACTER, "Vehicle", required=True, offers=_vehicles),
    Param("target", CHARACTER, "Hits", required=True, offers=targets),
    Param("heavier", CHARACTER, "Heavier", when=ONCE, offers=_colliding),
)
ACTIONS = (
    Action("damage", _DAMAGE, _damage, _describe, repeats=False),
    Action("collide", _COLLIDE, _collide, _describe, repeats=False),
)
