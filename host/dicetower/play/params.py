"""Converts an action's parameters between typed words and the values that rules take."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from dicetower.campaign.sheet_conversion import ids_by_name
from dicetower.user_input import (
    fold,
    quote,
    read_character,
    read_choice,
    read_flag,
    read_keys,
    read_notation,
    read_number,
    read_text,
)
from shared_rules.engine.definitions import CHARACTER, CHOICE, FLAG, ITEM, NOTATION, NUMBER
from shared_rules.errors import Refusal
from shared_rules.state.sheets import name_of

if TYPE_CHECKING:
    from collections.abc import Iterable

    from shared_rules.engine.definitions import Action, Param
    from shared_rules.engine.play import Params
    from shared_rules.state.sheets import Table

_MOST_VALUES = 100


def read_params(action: Action, given: dict[str, str], table: Table) -> Params:
    found = read_keys(given, [param.name for param in action.params], action.name)
    params: Params = {}
    for param in action.params:
        if param.name not in found:
            if param.required:
                raise Refusal(f"{action.name} needs {usage(param)}")
            continue
        offered = param.offers(table, params) if param.offers else []
        if not param.many:
            params[param.name] = _read_param(found[param.name], param, offered, table)
            continue
        words = _split(found[param.name], [*ids_by_name(table), *offered])
        values = [_read_param(word, param, offered, table) for word in words]
        if param.kind == CHARACTER and len(set(values)) < len(values):
            raise Refusal(f"{param.name}: names the same character twice")
        params[param.name] = values
    return params


def _split(text: str, known: Iterable[str]) -> list[str]:
    """Splits at commas, except those inside a known name."""
    names = {fold(name) for name in known}
    parts, words = text.split(","), []
    if len(parts) > _MOST_VALUES:
        raise Refusal(f"a list has at most {_MOST_VALUES} items")
    while parts:
        ends = range(len(parts), 1, -1)
        end = next((end for end in ends if fold(",".join(parts[:end])) in names), 1)
        words.append(",".join(parts[:end]))
        del parts[:end]
    return words


def _read_param(word: str, param: Param, offered: list[str], table: Table) -> Any:
    if param.kind == NUMBER:
        if param.marks and word.strip()[:1].isalpha():
            return dict(param.marks)[read_choice(word, dict(param.marks), param.name)]
        return read_number(word, param.options, param.name)
    if param.kind == FLAG:
        return read_flag(word, param.name)
    if param.kind == CHOICE:
        return read_choice(word, param.options, param.name)
    if param.kind == NOTATION:
        return read_notation(word, param.name)
    if param.kind == CHARACTER:
        subject = read_character(word, ids_by_name(table), param.name)
        if not param.allows(table[subject]):
            sides = " or ".join(param.options)
            raise Refusal(f"{param.name}: {table[subject]['name']} is not on the {sides} side")
        return subject
    for name in offered:
        if fold(name) == fold(word):
            return name
    if param.kind == ITEM:
        known = f"there are: {', '.join(offered)}" if offered else "there is nothing to pick from"
        raise Refusal(f"{param.name}: {quote(word)} is not on offer; {known}")
    return read_text(word, param.name)


def write_params(action: Action, params: Params, table: Table) -> dict[str, str]:
    """Returns the words that `read_params` would read as these values."""
    written = {}
    for param in action.params:
        if param.name in params:
            values = params[param.name] if param.many else [params[param.name]]
            if param.kind == CHARACTER:
                values = [name_of(table, value) for value in values]
            elif param.kind == FLAG:
                values = ["yes" if value else "no" for value in values]
            written[param.name] = ",".join(map(str, values))
    return written


def usage(param: Param) -> str:
    shapes = {
        NUMBER: "|".join(["N", *dict(param.marks)]),
        FLAG: "yes",
        CHARACTER: "NAME",
        ITEM: "NAME",
        NOTATION: "DICE",
        CHOICE: "|".join(map(str, param.options)),
    }
    return f"{param.name}={shapes.get(param.kind, 'TEXT')}{',...' if param.many else ''}"
