"""Warns the GM of an entry whose effects differ from those that its device showed."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.engine.entry_text import describe_effects
from shared_rules.state.changes import apply
from shared_rules.state.entry import FORMAT
from shared_rules.state.sheets import name_of

if TYPE_CHECKING:
    from collections.abc import Callable

    from dicetower.db.log import LoggedEntry
    from shared_rules.state.changes import Effect
    from shared_rules.state.sheets import Table


def notes_on(logged: LoggedEntry, game: str, table: Table) -> list[str]:
    entry, notes = logged.entry, []
    if entry.format > FORMAT or entry.extra or apply({}, entry.changes):
        notes.append("Part of this entry is kept but not applied: update dicetower to read it.")
    if logged.instead == []:
        counter = "An earlier ending or a gap" if _marks_time(entry.action) else "A gap"
        notes.append(f"{counter} has already counted this entry.")
    elif logged.announced is not None and not entry.target() and not _is_as_told(logged, table):
        shown = "; ".join(describe_effects(logged.announced, table)) or "no change"
        notes.append(f"The table had moved on. The handheld showed {shown}.")
        if game in _OWED:
            notes += _OWED[game](logged, logged.announced, table)
    return notes


def _marks_time(action: str) -> bool:
    return action.startswith("end-") or action in ("initiative", "hour-passes", "start-season")


def _is_as_told(logged: LoggedEntry, table: Table) -> bool:
    """Whether the laptop has changed only bookkeeping in the entry, such as a seat or a turn."""
    shown, done = (
        describe_effects(each or [], table) for each in (logged.announced, logged.effects)
    )
    return logged.instead is not None and shown == done


def _losses(effects: list[Effect], field: str) -> dict[str, int]:
    """Who lost some of a number, and what they have left."""
    return {
        subject: after
        for subject, name, before, after in effects
        if name == field and type(before) is type(after) is int and after < before
    }


def _bastionland(logged: LoggedEntry, announced: list[Effect], table: Table) -> list[str]:
    shown = _losses(announced, "str")
    return [
        f"{name_of(table, subject)} owes a STR save against {left}."
        for subject, left in _losses(logged.effects, "str").items()
        if left and not shown.get(subject)
    ]


def _critical(logged: LoggedEntry, announced: list[Effect], table: Table) -> list[str]:
    if _losses(announced, "hero_tokens") and not _losses(logged.effects, "hero_tokens"):
        return ["The last Hero token was spent twice. Both rolls stand."]
    return []


_OWED: dict[str, Callable[[LoggedEntry, list[Effect], Table], list[str]]] = {
    "bastionland": _bastionland,
    "critical": _critical,
}
