"""What is settled before an attack's dice: who it is aimed at, and how many a Blast catches."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.dice.die import Die, Throw, die_name
from shared_rules.engine.definitions import CHARACTER, CHOICE, ONCE, Action, Param
from shared_rules.engine.pending_changes import PendingChanges, diceless
from shared_rules.errors import Refusal
from shared_rules.games.bastionland.attack_pool import PARAMS, dice_of, take_aim
from shared_rules.games.bastionland.common import apply_bulky, refuse_if, with_remarks
from shared_rules.games.bastionland.game import DAMAGE_DICE, DISABLING
from shared_rules.state.sheets import MAX_ITEMS, SHARED, name_of, names_of, read, wielded

if TYPE_CHECKING:
    from typing import Any

    from shared_rules.engine.play import Params, Rule
    from shared_rules.engine.result_text import ResultText
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Table


def _declare(pending: PendingChanges, params: Params) -> dict[str, Any]:
    if not read(pending.table, SHARED, "round"):
        raise Refusal("there is no fight: initiative starts one, or attack rolls at once")
    if len(params["target"]) > MAX_ITEMS:
        raise Refusal(f"a declaration has at most {MAX_ITEMS} targets")
    aims = take_aim(pending, params)
    sides = []
    for who in params["who"]:
        own = [aim for each, aim in aims if each == who]
        pending.set(who, "declared", own)
        sides += [die.sides for die in dice_of(pending, who, own[0])]
    return {"hits": sides}


def _describe(entry: Entry, table: Table) -> ResultText:
    title = " → ".join([names_of(table, entry.params[name]) for name in ("who", "target")])
    dice = ", ".join([die_name(sides) for sides in entry.result["hits"]])
    return with_remarks(entry, title, "Declared", ["With " + dice])


def _blast_die(table: Table, params: Params) -> str:
    sheet = table[params["who"]]
    refuse_if(sheet, DISABLING, "attack")
    crowd = sheet.get("kind") == "detachment"
    dice = [item.get("damage", "d4") for item in wielded(sheet) if crowd or item.get("blast")]
    dice = [params["dice"]] if "dice" in params else dice or ["d4"] * crowd
    if not dice:
        raise Refusal(sheet["name"] + " has no Blast weapon in hand")
    return DAMAGE_DICE[max([DAMAGE_DICE.index(die) for die in dice])]


def _count(table: Table, params: Params) -> Rule:
    pending, die = PendingChanges(table), Die(int(_blast_die(table, params)[1:]), "Targets")
    apply_bulky(pending, params["who"])
    yield ""
    (face,) = yield Throw([die])
    return pending.result({"total": face})


def _describe_count(entry: Entry, table: Table) -> ResultText:
    total = entry.result["total"]
    verdict = str(total) + (" target" if total == 1 else " targets")
    return with_remarks(entry, name_of(table, entry.actor) + ": Blast", verdict, [])


_COUNT = (
    Param("who", CHARACTER, "Who", required=True),
    Param("dice", CHOICE, "Other die", DAMAGE_DICE, when=ONCE),
)
ACTIONS = (
    Action("declare", PARAMS, diceless(_declare), _describe, dice=False),
    Action("blast-count", _COUNT, _count, _describe_count, notation=_blast_die),
)
