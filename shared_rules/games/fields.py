"""How a game describes its sheets. The rules run without this; import and editing need it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.games.declare import CHOICE, FLAG, NUMBER, TEXT

if TYPE_CHECKING:
    from typing import Any

NOTATION = "notation"
RECORD = "record"
MAP = "map"  # From its options to numbers. With no `extras`, one bare number may stand for all.


class Field:
    """One value on a sheet.

    `options` holds a choice's values, a number's range, a record's fields or a map's keys.
    `extras` are words that may stand in for a number. `twin` names the field whose value this
    one takes when it is left out, and `sides` limits it to some characters' sheets.
    """

    def __init__(
        self,
        name: str,
        kind: str,
        options: tuple[Any, ...] = (),
        *,
        default: Any = None,
        required: bool = False,
        many: bool = False,
        twin: str = "",
        sides: tuple[str, ...] = (),
        extras: tuple[str, ...] = (),
    ) -> None:
        self.name = name
        self.kind = kind
        self.options = options
        self.default = default
        self.required = required
        self.many = many
        self.twin = twin
        self.sides = sides
        self.extras = extras


def count(name: str, sides: tuple[str, ...] = ()) -> Field:
    return Field(name, NUMBER, (0, 999_999_999), default=0, sides=sides)


def flag(name: str) -> Field:
    return Field(name, FLAG, default=False)


def records(name: str, fields: tuple[Field, ...], sides: tuple[str, ...] = ()) -> Field:
    return Field(name, RECORD, (NAME,) + fields, many=True, sides=sides)


def character(own: tuple[Field, ...], conditions: tuple[str, ...]) -> tuple[Field, ...]:
    """A game's own fields, with those that every character has."""
    side = Field("side", CHOICE, ("pc", "ally", "npc"), default="pc")
    return (
        (NAME, side)
        + own
        + (
            Field("conditions", CHOICE if conditions else TEXT, conditions, many=True),
            Field("in_scene", FLAG, default=True),
            Field("group", TEXT),
            flag("leader"),
        )
    )


NAME = Field("name", TEXT, required=True)
