"""Checks an entry once, before it is merged, so that the later steps can trust what they read.

Unusual values pass, and so do operations and fields that this version does not know.
"""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from dicetower.game_hooks import hooks_for
from shared_rules.engine.definitions import FLAG, GAMES, NUMBER, TEXT, load, load_game
from shared_rules.engine.fields import MAP, NAME, RECORD, Field
from shared_rules.state.changes import apply, effects_between
from shared_rules.state.sheets import SHARED

if TYPE_CHECKING:
    from shared_rules.engine.definitions import Game
    from shared_rules.state.changes import Change, Effect
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Table

_COMMON_FIELDS = (NAME, Field("seat", NUMBER), Field("removed", TEXT), Field("hidden", FLAG))


class ValidatedEntry(NamedTuple):
    """An entry, with what `validate` found.

    A sound entry writes and announces only values of the types that the sheets hold. The inbox sets
    any other aside, since such a value would stay in the log and break whatever reads it.

    A well-formed entry is sound, and has the facts that merging reads from its action's result. One
    that is not well-formed is logged, applied as it came and checked for collisions, but its
    outcome is not worked out again, and its note in the log says so.
    """

    entry: Entry
    game: Game | None  # None if this version does not know the game.
    is_sound: bool
    is_well_formed: bool


def validate(entry: Entry, announced: list[Effect], game_name: str) -> ValidatedEntry:
    game = load_game(game_name)
    effects = announced + _trial_effects(entry.changes, game_name)
    sound = all(is_sound(effect, game_name) for effect in effects)
    return ValidatedEntry(entry, game, sound, sound and has_expected_form(entry, game))


def _trial_effects(changes: list[Change], game: str) -> list[Effect]:
    """Tries each change on an empty table, which shows what type of value it writes."""
    effects, todo = [], list(changes)
    while todo:
        table: Table = {}
        match change := todo.pop():
            case ["remove", ""]:
                effects.append([SHARED, "game", game, None])
            case ["when", subject, _, _, list(within)]:
                inner = [each for each in within if type(each) is list and each]
                todo += [[operation, subject, *rest] for operation, *rest in inner]
            case ["tally", subject, field, name, str(key), *_]:
                apply(table, [["put", subject, field, {"name": name, key: 1}]])
            case ["set", "", "game", value]:
                effects.append([SHARED, "game", game, value])
            case _:
                apply(table, [change])
        effects += effects_between({}, table)
    return effects


def has_expected_form(entry: Entry, game: Game | None) -> bool:
    """Whether each change names its subject, and the result has the facts that merging reads."""
    result = entry.result
    if not all(type(operation) is type(subject) is str for operation, subject, *_ in entry.changes):
        return False
    if not is_list_of_text(result.get("flags", [])):
        return False
    if entry.action == "end-turn":
        return (
            bool(game) and type(result.get("round")) is int and is_list_of_text(result.get("who"))
        )
    return game is None or hooks_for(game.name).has_expected_form(entry)


def is_list_of_text(value: Any) -> bool:
    return type(value) is list and all(type(item) is str for item in value)


def is_sound(effect: Effect, game: str) -> bool:
    """Whether an effect's values are of the type that its field holds."""
    subject, name, before, after = effect
    if (subject, name) == (SHARED, "game"):
        return bool(after == game)
    # Conditions are described in the same way on any sheet, the shared one included.
    field = _fields(game, subject == SHARED and name != "conditions").get(name)
    return field is None or all(value is None or _fits(value, field) for value in (before, after))


@cache
def _fields(game: str, shared: bool) -> dict[str, Field]:
    """Returns the fields of the shared sheet or of a character's, by name."""
    declared: tuple[Field, ...] = ()
    if game in GAMES:
        sheet = load(f"games.{game}.sheet")
        declared = sheet.SHARED_FIELDS if shared else sheet.FIELDS
    return {field.name: field for field in _COMMON_FIELDS + declared}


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
