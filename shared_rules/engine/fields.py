"""How a game describes its sheets. The rules run without this; import and editing need it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.engine.definitions import CHOICE, FLAG, NOTATION, NUMBER, TEXT

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

RECORD = "record"
MAP = "map"  # From its options to numbers. With no `extras`, one bare number may stand for all.


class Field:
    """One value on a sheet.

    `options` holds a choice's values, a number's range, a record's fields, a map's keys, or the
    most letters that a text may have if that is not the usual limit.
    `extras` are words that may stand in for a number. `twin` names the field whose value this
    one takes when it is left out, and `sides` limits it to some characters' sheets. `check`
    tidies a text, or refuses it. A `kept` field is the rules' own bookkeeping: editors leave it
    out, and a party file has it only while it is set. A list of choices is a set, unless it
    `repeats`. `most` names the field that holds a number's maximum. Typing +2 adds 2 to a number,
    but is the value of a `bonus`.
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
        check: Callable[[str], str] | None = None,
        kept: bool = False,
        repeats: bool = False,
        most: str = "",
        bonus: bool = False,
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
        self.check = check
        self.kept = kept
        self.repeats = repeats
        self.most = most
        self.bonus = bonus


def count(name: str, sides: tuple[str, ...] = (), kept: bool = False) -> Field:
    return Field(name, NUMBER, (0, 999_999_999), default=0, sides=sides, kept=kept)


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
            Field("hidden", FLAG, default=False, sides=("npc", "ally")),
            Field("group", TEXT),
            flag("leader"),
            records("rolls", (Field("expr", NOTATION, required=True),)),
            count("turn", kept=True),
            Field("initiative", NUMBER, (-999_999_999, 999_999_999), kept=True),
        )
    )


def shared(own: tuple[Field, ...]) -> tuple[Field, ...]:
    """A game's own shared fields, with those of a fight."""
    return own + (count("round", kept=True), Field("first", CHOICE, ("pc", "npc"), kept=True))


NAME = Field("name", TEXT, required=True)
