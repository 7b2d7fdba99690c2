"""The free-play sheet, as fields."""

from __future__ import annotations

from shared_rules.engine.definitions import NOTATION, NUMBER
from shared_rules.engine.fields import Field, character, shared

_HP = (0, 99_999)

SHARED_FIELDS = shared(())
FIELDS = character(
    (
        Field("hp", NUMBER, _HP, twin="max_hp", most="max_hp"),
        Field("max_hp", NUMBER, _HP, twin="hp"),
        Field("initiative_roll", NOTATION),
    ),
    (),
)
