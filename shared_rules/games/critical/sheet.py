"""Critical's cards, as fields."""

from __future__ import annotations

from shared_rules.games.critical.skills import ATTRIBUTES, SKILLS
from shared_rules.games.declare import CHOICE, NUMBER, TEXT
from shared_rules.games.fields import MAP, RECORD, Field, character, count, flag, records, shared

TITLE = "Critical: Foundation"

_PLAYERS = ("pc", "ally")
_NPC = ("npc", "ally")
_CHECKS = SKILLS + ATTRIBUTES
_EFFECT = Field(
    "effect",
    RECORD,
    (
        Field("bonus", MAP, _CHECKS),
        Field("difficulty", NUMBER, (-20, 20), default=0),
        count("soak"),
        Field("expires", TEXT),
    ),
)
_EQUIPMENT = (
    Field("bonus", MAP, _CHECKS),
    Field("reroll", CHOICE, _CHECKS, many=True),
    count("heals"),
    count("uses"),
    count("used"),
    _EFFECT,
)

SHARED_FIELDS = shared((count("hero_tokens"),))
FIELDS = character(
    (
        count("wounds"),
        Field("main", CHOICE, ATTRIBUTES, sides=_PLAYERS),
        Field("skills", CHOICE, SKILLS, many=True, sides=_PLAYERS),
        records("weapons", (count("damage"), flag("wielded")), _PLAYERS),
        records("equipment", _EQUIPMENT, _PLAYERS),
        records("statuses", (_EFFECT,), _PLAYERS),
        count("difficulty", _NPC),
        count("attack", _NPC),
        count("health", _NPC),
        Field("weakness", RECORD, (Field("name", TEXT), _EFFECT), sides=_NPC),
        Field(
            "combat_table",
            MAP,
            ("X", "skull", "flame", "target"),
            sides=_NPC,
            extras=("suppressive_fire",),
        ),
    ),
    ("exhausted", "out"),
)
