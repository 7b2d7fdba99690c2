"""Helpers that the hooks of several games use."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from shared_rules.engine.result_text import caption

if TYPE_CHECKING:
    from shared_rules.state.changes import Effect
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Sheet


def stat(label: str, value: int, most: int | None = None) -> dict[str, Any]:
    """Returns one figure of a players' card. One that has a maximum is drawn with a bar."""
    return {"label": label, "value": value, "most": most}


def points(sheet: Sheet, field: str, maximum: str) -> list[dict[str, Any]]:
    """Returns the figure for a field and its maximum, if the sheet has that field."""
    return [stat(caption(field), sheet[field], sheet.get(maximum))] if field in sheet else []


def nonzero_stats(sheet: Sheet, *fields: str) -> list[dict[str, Any]]:
    return [stat(caption(field), sheet[field]) for field in fields if sheet.get(field)]


def losses(effects: list[Effect], field: str) -> dict[str, int]:
    """Returns what is left of a number, for each subject who lost some of it."""
    return {
        subject: after
        for subject, name, before, after in effects
        if name == field and type(before) is type(after) is int and after < before
    }


def initiatives(entry: Entry) -> dict[str, int]:
    """Returns each character's initiative, in the order that they rolled it."""
    found = {}
    for change in entry.changes:
        match change:
            case ["set", str(subject), "initiative", int(total), *_]:
                found[subject] = total
    return found
