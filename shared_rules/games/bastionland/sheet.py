"""Electric Bastionland's sheet, as fields, and what follows from editing it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.engine.definitions import CHARACTER, CHOICE, FLAG, NOTATION, NUMBER, TEXT
from shared_rules.engine.fields import RECORD, Field, character, count, flag, records, shared
from shared_rules.games.bastionland.game import (
    ABILITIES,
    DAMAGE_DICE,
    at_zero,
    is_thing,
    overloaded,
)

if TYPE_CHECKING:
    from shared_rules.engine.pending_changes import PendingChanges


_SCORE = (0, 999)
_WEAPON = (
    Field("damage", CHOICE, DAMAGE_DICE, required=True),
    flag("wielded"),
    flag("blast"),
    flag("ranged"),
    flag("bulky"),
    flag("unsuitable"),
)
_AIM = (
    Field("target", CHARACTER),
    Field("bonus", CHOICE, DAMAGE_DICE, many=True, repeats=True),
    flag("impaired"),
    flag("helpless"),
    flag("melee"),
    flag("unsuitable"),
    flag("blast"),
)
SCAR_TABLE = records(
    "scar_table",
    (
        Field("number", NUMBER, (1, 999), required=True),
        Field("text", TEXT, (120,)),
        Field("dice", NOTATION),
        Field("raises", CHOICE, ("hp",) + ABILITIES),
    ),
)

SHARED_FIELDS = shared((count("debt"), SCAR_TABLE))
FIELDS = character(
    (
        Field("hp", NUMBER, _SCORE, required=True, twin="max_hp", most="max_hp"),
        Field("max_hp", NUMBER, _SCORE, twin="hp"),
        Field("str", NUMBER, _SCORE, default=10, twin="max_str", most="max_str"),
        Field("max_str", NUMBER, _SCORE, default=10, twin="str"),
        Field("dex", NUMBER, _SCORE, default=10, twin="max_dex", most="max_dex"),
        Field("max_dex", NUMBER, _SCORE, default=10, twin="dex"),
        Field("cha", NUMBER, _SCORE, default=10, twin="max_cha", most="max_cha"),
        Field("max_cha", NUMBER, _SCORE, default=10, twin="cha"),
        count("armor"),
        count("pounds"),
        records("weapons", _WEAPON),
        records("items", (flag("bulky"), count("uses"), count("used"))),
        Field("scars", NUMBER, (1, 999), many=True),
        Field("kind", CHOICE, ("person", "detachment", "vehicle", "structure"), default="person"),
        Field("occupants", CHARACTER, many=True),
        Field("tended", FLAG, default=False, kept=True),
        Field("replaced", FLAG, default=False, kept=True),
        Field("fallen", FLAG, default=False, kept=True),
        count("morale", kept=True),
        count("struck", kept=True),
        Field("declared", RECORD, _AIM, many=True, kept=True),
    ),
    (
        "critical_damage",
        "dead",
        "deprived",
        "paralysed",
        "catatonic",
        "routed",
        "wiped_out",
        "wrecked",
    ),
)


def after_edit(pending: PendingChanges, who: str) -> None:
    """Adds the condition for a score that was typed to 0, and clears it if typed back up."""
    old, new = pending.before[who], pending.table[who]
    for name in ("hp",) if is_thing(new) else ABILITIES:
        was_zero, is_zero = old.get(name) == 0, new.get(name) == 0
        if is_zero != was_zero:
            pending.change("put" if is_zero else "take", who, "conditions", at_zero(new, name))
        if was_zero and not is_zero:
            pending.set(who, "fallen", None)
    if overloaded(new) and not overloaded(old):
        pending.set(who, "hp", 0)
