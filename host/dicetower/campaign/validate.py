"""Whether values from a handheld are of the kinds that the game's sheets hold.

One that is not would stay in the log for ever, and break whatever reads it. Unusual values pass,
and so do fields that this version does not know.
"""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any

from dicetower.campaign.sheet_conversion import fields_of
from shared_rules.engine.definitions import FLAG, GAMES, NUMBER, TEXT
from shared_rules.engine.fields import MAP, NAME, RECORD, Field
from shared_rules.state.changes import apply, effects_between
from shared_rules.state.sheets import SHARED

if TYPE_CHECKING:
    from shared_rules.state.changes import Effect
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Table

_EVERY_SHEETS = (NAME, Field("seat", NUMBER), Field("removed", TEXT), Field("hidden", FLAG))


@cache
def _fields(game: str) -> dict[tuple[bool, str], Field]:
    """By whether the sheet is the shared one, and name."""
    return {
        (subject == SHARED, field.name): field
        for subject in (SHARED, "character")
        for field in _EVERY_SHEETS + (fields_of(game, subject) if game in GAMES else ())
    }


def entry_is_sound(entry: Entry, announced: list[Effect], game: str) -> bool:
    """Each change is tried on an empty table, which shows what kind of value it writes."""
    effects, changes = list(announced), list(entry.changes)
    while changes:
        table: Table = {}
        match change := changes.pop():
            case ["remove", ""]:
                return False
            case ["when", subject, _, _, list(within)]:
                changes += [[x[0], subject, *x[1:]] for x in within if type(x) is list and x]
            case ["tally", subject, field, name, str(key), *_]:
                apply(table, [["put", subject, field, {"name": name, key: 1}]])
            case ["set", "", "game", value]:
                effects.append([SHARED, "game", game, value])
            case _:
                apply(table, [change])
        effects += effects_between({}, table)
    return all(is_sound(effect, game) for effect in effects)


def is_sound(effect: Effect, game: str) -> bool:
    subject, name, *values = effect
    if (subject, name) == (SHARED, "game"):
        return bool(values[1] == game)
    if name == "conditions":  # It is put into words whichever sheet it is on.
        subject = "character"
    field = _fields(game).get((subject == SHARED, name))
    return field is None or all(value is None or _fits(value, field) for value in values)


def _fits(value: Any, field: Field) -> bool:
    if field.many:
        return type(value) is list and all(_fits_one(item, field) for item in value)
    return _fits_one(value, field)


def _fits_one(value: Any, field: Field) -> bool:
    if field.kind == RECORD:
        return type(value) is dict and all(
            _fits(value[part.name], part) if part.name in value else part is not NAME
            for part in field.options
        )
    if field.kind == MAP and type(value) is dict:
        return all(
            type(each) is int or (type(each) is str and each in field.extras)
            for each in value.values()
        )
    return type(value) is {NUMBER: int, MAP: int, FLAG: bool}.get(field.kind, str)
