"""Rolling up a character, with the debt that it brings, and making foes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.dice.die import SUMMED, Die, Throw
from shared_rules.engine.add_remove import (
    COUNT,
    HIDDEN,
    NAME,
    add_characters,
    describe_added,
    free_names,
)
from shared_rules.engine.definitions import (
    CHARACTER,
    CHOICE,
    FLAG,
    NUMBER,
    ONCE,
    TEXT,
    Action,
    Param,
)
from shared_rules.engine.pending_changes import PendingChanges, diceless
from shared_rules.engine.result_text import ResultText, caption
from shared_rules.errors import Refusal
from shared_rules.games.bastionland.game import ABILITIES, DAMAGE_DICE, has, is_pc
from shared_rules.state.sheets import SHARED, name_of, read, seated

if TYPE_CHECKING:
    from typing import Any

    from shared_rules.engine.play import Params, Rule
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Sheet, Table

_FIRST_DEBT = 10_000
_FEE = 1000
_ROLLED = ("str",) * 3 + ("dex",) * 3 + ("cha",) * 3 + ("hp", "pounds")


def _lost(table: Table, params: Params) -> list[str]:
    dead = [each for each in seated(table) if is_pc(table[each]) and has(table[each], ("dead",))]
    return [each for each in dead if not table[each].get("replaced")]


def _rolled(faces: list[int]) -> Sheet:
    sheet: Sheet = {}
    for at, name in enumerate(_ROLLED):
        sheet[name] = sheet.get(name, 0) + faces[at]
    return sheet


def _complete(sheet: Sheet, params: Params) -> Sheet:
    for name in ("hp",) + ABILITIES:
        sheet["max_" + name] = sheet.get(name)
    if "weapon" in params:
        weapon = {name: True for name in ("ranged", "blast") if params.get(name)}
        sheet["weapons"] = [dict(weapon, name="Weapon", damage=params["weapon"])]
    elif params.get("ranged") or params.get("blast"):
        raise Refusal("a ranged or Blast weapon needs its die")
    return sheet


def _create(table: Table, params: Params) -> Rule:
    names, old = free_names(table, params, "Hunter"), params.get("replaces")
    pending = PendingChanges(table)
    if old:
        if old not in _lost(table, params):
            cause = "has been replaced" if table[old].get("replaced") else "is not a dead PC"
            raise Refusal(name_of(table, old) + " " + cause)
        pending.set(old, "replaced", True)
        pending.change("add", SHARED, "debt", _FEE, 0, None)
    elif not (read(table, SHARED, "debt") or [1 for x in table if x and is_pc(table[x])]):
        # Up to, not by: two handhelds may each roll up the first PC.
        pending.change("add", SHARED, "debt", 0, _FIRST_DEBT, None)
    yield ""
    bulk = [(first, 3, SUMMED) for first in (0, 3, 6)]
    faces = yield Throw([Die(6, caption(name)) for name in _ROLLED], bulk=bulk)
    return pending.result(add_characters(pending, names, _complete(_rolled(faces), params)))


def _describe(entry: Entry, table: Table) -> ResultText:
    dice = entry.dice
    if len(dice) < len(_ROLLED):
        from shared_rules.dice.entered_totals import spread

        dice = spread(dice)
    sheet = _rolled([die[1] for die in dice])
    why = [
        " ".join([name.upper() + " " + str(sheet[name]) for name in ABILITIES]),
        "{} HP, £{}".format(sheet["hp"], sheet["pounds"]),
    ]
    if "replaces" in entry.params:
        why.append("Replaces " + name_of(table, entry.params["replaces"]))
    return ResultText(entry.result["names"][0], "Joined", why)


def _groups(table: Table, params: Params) -> list[str]:
    found: list[str] = []
    for each in seated(table):
        group = table[each].get("group")
        found += [group] if group and group not in found else []
    return found


def _add_foe(pending: PendingChanges, params: Params) -> dict[str, Any]:
    kind = params.get("kind", "person")
    usual = caption(kind) if kind != "person" else "Ally" if params.get("ally") else "Foe"
    names = free_names(pending.table, params, usual)
    if params.get("leader") and len(names) > 1:
        raise Refusal("a leader is added alone, with the group to lead")
    sheet = {name: params.get(name) or None for name in ("armor", "group", "leader") + ABILITIES}
    sheet["hp"], sheet["side"] = params["hp"], "ally" if params.get("ally") else "npc"
    sheet["hidden"] = params.get("hidden")
    sheet["kind"] = None if kind == "person" else kind
    if len(names) > 1 and not sheet["group"]:
        taken = [group.lower() for group in _groups(pending.table, params)]
        group = params.get("name", usual)
        sheet["group"] = names[0] if group.lower() in taken else group
    return add_characters(pending, names, _complete(sheet, params))


_CREATE = (
    NAME,
    Param("weapon", CHOICE, "Weapon", DAMAGE_DICE, when=ONCE),
    Param("replaces", CHARACTER, "Replaces", when=ONCE, offers=_lost),
)
_FOE = (
    Param("hp", NUMBER, "HP", (0, 999), required=True, start=4),
    Param("weapon", CHOICE, "Weapon", DAMAGE_DICE, start="d6"),
    COUNT,
    Param("armor", NUMBER, "Armor", (0, 3), when=ONCE),
    NAME,
    Param("str", NUMBER, "STR", (1, 999), when=ONCE),
    Param("kind", CHOICE, "Kind", ("person", "detachment", "vehicle", "structure"), when=ONCE),
    Param("group", TEXT, "Group", when=ONCE, offers=_groups),
    Param("leader", FLAG, "Leader", when=ONCE),
    Param("cha", NUMBER, "CHA", (1, 999), when=ONCE),
    Param("dex", NUMBER, "DEX", (1, 999), when=ONCE),
    Param("ranged", FLAG, "Ranged", when=ONCE),
    Param("blast", FLAG, "Blast", when=ONCE),
    Param("ally", FLAG, "An ally", when=ONCE),
    HIDDEN,
)
ACTIONS = (
    Action("create", _CREATE, _create, _describe, repeats=False),
    Action("add-foe", _FOE, diceless(_add_foe), describe_added, dice=False),
)
