"""Electric Bastionland's sheet, as fields."""

from __future__ import annotations

from shared_rules.games.bastionland.attack import DAMAGE_DICE
from shared_rules.games.declare import CHARACTER, CHOICE, NUMBER
from shared_rules.games.fields import Field, character, count, flag, records, shared

TITLE = "Electric Bastionland"

_SCORE = (0, 999)
_WEAPON = (
    Field("damage", CHOICE, DAMAGE_DICE, required=True),
    flag("wielded"),
    flag("blast"),
    flag("ranged"),
)

SHARED_FIELDS = shared((count("debt"),))
FIELDS = character(
    (
        Field("hp", NUMBER, _SCORE, required=True, twin="max_hp"),
        Field("max_hp", NUMBER, _SCORE, twin="hp"),
        Field("str", NUMBER, _SCORE, default=10, twin="max_str"),
        Field("max_str", NUMBER, _SCORE, default=10, twin="str"),
        Field("dex", NUMBER, _SCORE, default=10, twin="max_dex"),
        Field("max_dex", NUMBER, _SCORE, default=10, twin="dex"),
        Field("cha", NUMBER, _SCORE, default=10, twin="max_cha"),
        Field("max_cha", NUMBER, _SCORE, default=10, twin="cha"),
        count("armor"),
        count("pounds"),
        records("weapons", _WEAPON),
        records("items", (flag("bulky"), count("uses"), count("used"))),
        Field("scars", NUMBER, (1, 999), many=True),
        Field("kind", CHOICE, ("person", "detachment", "vehicle", "structure"), default="person"),
        Field("occupants", CHARACTER, many=True),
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
