"""Rolls attacks: one pool for each target, from everyone who is attacking it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.engine.definitions import Action
from shared_rules.engine.result_text import ResultText
from shared_rules.errors import Refusal
from shared_rules.games.bastionland.apply_damage import Blows, describe_hits
from shared_rules.games.bastionland.attack_pool import PARAMS, dice_of, take_aim, this_turn
from shared_rules.games.bastionland.game import DISABLING, GONE, declared, has
from shared_rules.on_demand import on_demand
from shared_rules.state.sheets import names_of, seated

if TYPE_CHECKING:
    from shared_rules.dice.die import Die
    from shared_rules.engine.play import Params, Rule
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Table


def _attack(table: Table, params: Params) -> Rule:
    """Rolls the attacks on the named targets, or with none named, every declared attack."""
    pending, named = Blows(table, True), params.get("target")
    aims = [] if named is None else take_aim(pending, params)
    if not (aims or declared(table)):
        raise Refusal("nobody has declared an attack")
    seats = seated(table)
    for who in declared(pending.table):
        own = table[who]["declared"]
        left = [aim for aim in own if named and aim.get("target") not in named]
        pending.set(who, "declared", left or None)
        if not has(table[who], DISABLING):
            aims += [(who, aim) for aim in own if aim not in left and aim.get("target") in seats]
    pools: dict[str, list[Die]] = {}
    order: Params = {"who": [], "target": []}
    for who, aim in aims:
        target, dice = aim["target"], dice_of(pending, who, aim)
        if dice and not has(table[target], GONE):
            pools[target] = pools.get(target, []) + dice
            pending.set(target, "struck", this_turn(pending.table, who) or None)
            for name, each in (("who", who), ("target", target)):
                order[name] += [] if each in order[name] else [each]
    for name, found in order.items():
        if [1 for each in found if each not in params.get(name, ())]:
            pending.facts[name] = found
    for target in order["target"]:
        yield from pending.strike(target, pools[target])
    return pending.finish()


@on_demand
def _describe(entry: Entry, table: Table) -> ResultText:
    if not entry.result["hits"]:
        return ResultText("Declared attacks", "Lapsed", ["Attacker or target gone"])
    names = [names_of(table, entry.result.get(x) or entry.params[x]) for x in ("who", "target")]
    return describe_hits(entry, table, " → ".join(names))


ATTACK = Action("attack", PARAMS, _attack, _describe, repeats=False)
ACTIONS = (ATTACK, Action("resolve", (), _attack, _describe, repeats=False))
