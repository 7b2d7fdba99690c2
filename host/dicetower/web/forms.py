"""The games' field declarations as JSON, from which the page makes its cards and editors."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from shared_rules.games.declare import CHOICE, GAMES, NUMBER, load
from shared_rules.games.fields import MAP, RECORD
from shared_rules.games.story import caption

if TYPE_CHECKING:
    from shared_rules.games.fields import Field


def describe_games() -> dict[str, Any]:
    sheets = {game: load(f"{game}.sheet") for game in GAMES}
    return {
        game: {
            "title": sheet.TITLE,
            "shared": [_describe(field) for field in sheet.SHARED_FIELDS if not field.kept],
            "character": [_describe(field) for field in sheet.FIELDS if not field.kept],
        }
        for game, sheet in sheets.items()
    }


def _describe(field: Field) -> dict[str, Any]:
    described = {
        "name": field.name,
        "label": caption(field.name),
        "kind": field.kind,
        "many": field.many,
        "required": field.required,
        "default": field.default,
        "twin": field.twin,
    }
    if field.kind == NUMBER:
        described["range"] = field.options
    elif field.kind == RECORD:
        described["fields"] = [_describe(inner) for inner in field.options]
    elif field.kind in (CHOICE, MAP):
        described["options"] = _labelled(field.options)
        described["extras"] = _labelled(field.extras)
    return described


def _labelled(words: tuple[str, ...]) -> list[dict[str, str]]:
    return [{"value": word, "label": caption(word)} for word in words]
