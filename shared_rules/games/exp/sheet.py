"""EXP's persona record, as fields."""

from __future__ import annotations

from shared_rules.engine.definitions import NOTATION, NUMBER
from shared_rules.engine.fields import Field, character, count, flag, records, shared

_SIGNED = (-99_999, 99_999)
_COUNTS = ("exps", "level", "awe", "cha", "con", "dex", "int", "mnd", "str", "soc", "defence")

SHARED_FIELDS = shared(())
FIELDS = character(
    (
        Field("hps", NUMBER, _SIGNED, twin="hpm", most="hpm"),
        Field("hpm", NUMBER, _SIGNED, twin="hps"),
    )
    + tuple([count(name) for name in _COUNTS])
    + (
        Field("attack_bonus", NUMBER, _SIGNED, default=0, bonus=True),
        Field("max_roll", NUMBER, (0, 99_999)),
        records("weapons", (Field("damage", NOTATION, required=True), flag("wielded"))),
    ),
    (),
)
