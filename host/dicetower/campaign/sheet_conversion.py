"""Converts sheets between the form that people write and the form that the table holds.

The table leaves out every value that equals its default, which spares the handheld's heap,
and names characters by id, so that a renamed one is still the same one.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from dicetower.user_input import (
    MAX_TEXT,
    quote,
    read_character,
    read_choice,
    read_flag,
    read_keys,
    read_notation,
    read_number,
    read_text,
)
from shared_rules.engine.definitions import CHARACTER, CHOICE, FLAG, NOTATION, NUMBER, load
from shared_rules.engine.fields import MAP, RECORD, Field
from shared_rules.errors import Refusal
from shared_rules.protocol.packing import pack
from shared_rules.state.sheets import MAX_ITEMS, MAX_SHEET_BYTES, SHARED, name_of, seated

if TYPE_CHECKING:
    from shared_rules.state.sheets import Sheet, Table

_MAP_RANGE = (-999, 999)


def fields_of(game: str, subject: str) -> tuple[Field, ...]:
    module = load(f"games.{game}.sheet")
    fields: tuple[Field, ...] = module.SHARED_FIELDS if subject == SHARED else module.FIELDS
    return fields


def ids_by_name(table: Table) -> dict[str, str]:
    return {table[subject]["name"]: subject for subject in seated(table)}


def read_sheet(given: Any, fields: tuple[Field, ...], ids: dict[str, str], where: str) -> Sheet:
    found = read_keys(given, [field.name for field in fields], where)
    values = {
        field.name: read_field(found.get(field.name), field, ids, f"{where}, {field.name}")
        for field in fields
    }
    sheet = {}
    for field in fields:
        value = values[field.name]
        if value is None and field.twin:
            value = field.default if values[field.twin] is None else values[field.twin]
        if value is None and field.required:
            raise Refusal(f"{where}: {field.name} is missing")
        if value is not None:
            sheet[field.name] = value
    return sheet


def refuse_if_too_large(sheet: Sheet, where: str, before: Sheet | None = None) -> None:
    """Refuses a sheet that is over the size limit, unless it was over already and has not grown."""
    if (size := len(pack(sheet))) > max(MAX_SHEET_BYTES, len(pack(before))):
        raise Refusal(f"{where}: takes {size} bytes, and a sheet may take {MAX_SHEET_BYTES}")


def read_field(given: Any, field: Field, ids: dict[str, str], where: str) -> Any:
    """Returns a field's value for the table, or None for one that is left out."""
    if given is None or (isinstance(given, str) and not given.strip()):
        return None
    if not field.many:
        value = _read_one(given, field, ids, where)
        return None if value in ({}, field.default) and not field.twin else value
    items = given if isinstance(given, list) else [given]
    if len(items) > MAX_ITEMS:
        raise Refusal(f"{where}: lists more than {MAX_ITEMS} things")
    values = [_read_one(item, field, ids, f"{where} {at}") for at, item in enumerate(items, 1)]
    is_set = field.kind in (CHOICE, CHARACTER) and not field.repeats
    return (list(dict.fromkeys(values)) if is_set else values) or None


def _read_one(given: Any, field: Field, ids: dict[str, str], where: str) -> Any:
    if field.kind == NUMBER:
        return read_number(given, field.options, where)
    if field.kind == FLAG:
        return read_flag(given, where)
    if field.kind == CHOICE:
        return read_choice(given, field.options, where)
    if field.kind == CHARACTER:
        return read_character(given, ids, where)
    if field.kind == MAP:
        return _read_map(given, field, where)
    if field.kind == RECORD:
        named = isinstance(given, str) and field.options[0].name == "name"
        return read_sheet({"name": given} if named else given, field.options, ids, where)
    if field.kind == NOTATION:
        return read_notation(given, where)
    if field.check is None:
        return read_text(given, where, field.options[0] if field.options else MAX_TEXT)
    text = read_text(" ".join(map(str, given)) if isinstance(given, list) else given, where)
    try:
        return field.check(text)
    except Refusal as refusal:
        raise Refusal(f"{where}: {refusal}") from None


def _read_map(given: Any, field: Field, where: str) -> Any:
    if not isinstance(given, dict) and not field.extras:
        return read_number(given, _MAP_RANGE, where)
    values: dict[str, Any] = {}
    for key, item in read_keys(given, field.options, where).items():
        if field.extras and any(char.isalpha() for char in quote(item)):
            values[key] = read_choice(item, field.extras, f"{where}, {key}")
        else:
            values[key] = read_number(item, _MAP_RANGE, f"{where}, {key}")
    return values


def write_sheet(sheet: Sheet, fields: tuple[Field, ...], table: Table) -> dict[str, Any]:
    """Returns every field that applies to a sheet, as a party file has it."""
    side = sheet.get("side", "pc")
    return {
        field.name: write_field(sheet.get(field.name), field, table)
        for field in fields
        if field.name in sheet or not (field.kept or (field.sides and side not in field.sides))
    }


def write_field(value: Any, field: Field, table: Table) -> Any:
    if value is None:
        return [] if field.many else {} if field.kind == MAP else field.default
    items = value if field.many else [value]
    if field.kind == RECORD:
        items = [write_sheet(item, field.options, table) for item in items]
    elif field.kind == CHARACTER:
        items = [name_of(table, item) for item in items if item in seated(table)]
    elif field.kind == MAP and isinstance(value, dict):
        items = [dict(sorted(value.items()))]
    return items if field.many else next(iter(items), None)
