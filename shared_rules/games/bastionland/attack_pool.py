"""Who attacks whom, and with which dice.

An aim is one attacker's part against one target: the `target`, their `bonus` dice, and the
circumstances that apply. It has `blast` where only Blast reaches. A declaration is a list of aims.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.dice.die import Die
from shared_rules.engine.definitions import CHARACTER, CHOICE, FLAG, ONCE, OWN, Param
from shared_rules.engine.result_text import caption
from shared_rules.errors import Refusal
from shared_rules.games.bastionland.common import act, apply_bulky, flag, refuse_if, targets
from shared_rules.games.bastionland.game import DAMAGE_DICE, DISABLING, GONE, is_thing
from shared_rules.state.sheets import SHARED, is_foe, name_of, read, wielded

if TYPE_CHECKING:
    from shared_rules.engine.pending_changes import PendingChanges
    from shared_rules.engine.play import Params
    from shared_rules.state.sheets import Sheet, Table

PARAMS = (
    Param("who", CHARACTER, "Who", required=True, many=True),
    Param("target", CHARACTER, "Target", required=True, many=True, offers=targets),
    Param("bonus", CHOICE, "Bonus", DAMAGE_DICE, many=True, when=ONCE),
    Param("impaired", CHARACTER, "Impaired", many=True, when=ONCE, among="who"),
    Param("helpless", FLAG, "Helpless", when=ONCE),
    Param("melee", FLAG, "In melee", when=OWN),
    Param("unsuitable", CHARACTER, "Unsuitable", many=True, when=ONCE, among="who"),
    Param("late", FLAG, "Allow late", when=ONCE),
)


def this_turn(table: Table, who: str) -> int:
    """A number for the turn of this character's side, or 0 outside a fight."""
    now: int = read(table, SHARED, "round", 0)
    return now and 2 * now + is_foe(table[who])


def take_aim(pending: PendingChanges, params: Params) -> list[tuple[str, Sheet]]:
    """Checks the attack and uses up the attackers' turn. Returns each aim with its attacker."""
    table, attackers = pending.table, params["who"]
    if not attackers or not params["target"]:
        raise Refusal("an attack needs an attacker and a target")
    for who in attackers:
        refuse_if(table[who], DISABLING, "attack")
    for name in ("impaired", "unsuitable"):
        for who in params.get(name, ()):
            if who not in attackers:
                cause = f" is named as {caption(name)} but is not attacking"
                raise Refusal(name_of(table, who) + cause)
    act(pending, attackers)
    apply_bulky(pending, *[who for who in attackers + params["target"] if table[who].get("hp")])
    aims: list[tuple[str, Sheet]] = []
    for target in params["target"]:
        sheet, before = table[target], len(aims)
        refuse_if(sheet, GONE, "be attacked")
        if target in attackers:
            raise Refusal(sheet["name"] + " is both attacker and target")
        if sheet.get("struck", -1) == this_turn(table, attackers[0]) and not params.get("late"):
            raise Refusal(sheet["name"] + " was already attacked this turn; the GM can allow late")
        for who in attackers:
            aim = {name: params.get(name) for name in ("helpless", "melee")}
            for name in ("impaired", "unsuitable"):
                aim[name] = who in params.get(name, ())
            aim["bonus"] = who == attackers[0] and params.get("bonus")
            aim["target"], aim["blast"] = target, target != params["target"][0]
            if dice_of(pending, who, aim):
                aims.append((who, {name: value for name, value in aim.items() if value}))
        if len(aims) == before:
            raise Refusal("only Blast reaches a second target")
    return aims


def dice_of(pending: PendingChanges, who: str, aim: Sheet) -> list[Die]:
    """Returns one attacker's dice against one target: weapons, and then bonuses."""
    sheet, target = pending.table[who], pending.table[aim["target"]]
    crowd, at_crowd = sheet.get("kind") == "detachment", target.get("kind") == "detachment"
    weapons = wielded(sheet)
    if aim.get("melee") and [1 for item in weapons if item.get("ranged")]:
        flag(pending, "melee")
        spare = [item for item in sheet["weapons"] if not item.get("ranged")]
        weapons = [item for item in weapons if item in spare] or spare[:1]
    weapons = weapons or [{"name": "Unarmed"}]
    if at_crowd or not crowd:
        blast = [item for item in weapons if item.get("blast")]
        if aim.get("blast") and not blast:
            return []
        if aim.get("blast") or crowd != at_crowd:
            weapons = blast
    if is_thing(target):
        weapons = [x for x in weapons if not (aim.get("unsuitable") or x.get("unsuitable"))]
    if aim.get("impaired") or not weapons:
        return [Die(4, sheet["name"] + ": Impaired")]
    pool = [(item.get("damage", "d4"), item["name"]) for item in weapons]
    pool += [(die, "bonus") for die in aim.get("bonus") or ()]
    if crowd and not at_crowd:
        pool.append(("d12", "Detachment"))
    if aim.get("helpless"):
        pool.append(("d12", "helpless"))
    return [Die(int(die[1:]), sheet["name"] + ": " + name) for die, name in pool]
