"""Warns the GM of an entry whose effects differ from those that its device showed."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.engine.entry_text import describe_effects
from shared_rules.state.changes import apply
from shared_rules.state.entry import FORMAT

if TYPE_CHECKING:
    from dicetower.db.log import LoggedEntry
    from shared_rules.state.sheets import Table


def notes_on(logged: LoggedEntry, game: str, table: Table) -> list[str]:
    entry, notes = logged.entry, []
    if entry.format > FORMAT or entry.extra or apply({}, entry.changes):
        notes.append("Part of this entry is kept but not applied: update dicetower to read it.")
    if logged.instead == []:
        counter = "An earlier ending or a gap" if _marks_time(game, entry.action) else "A gap"
        notes.append(f"{counter} has already counted this entry.")
    elif (
        logged.announced is not None and not entry.target() and not _is_as_announced(logged, table)
    ):
        from dicetower.game_hooks import hooks_for  # A plain roll does not need it.

        shown = "; ".join(describe_effects(logged.announced, table)) or "no change"
        notes.append(f"The table had moved on. The handheld showed {shown}.")
        notes += hooks_for(game).merge_warnings(logged.announced, logged.effects, table)
    return notes


def _marks_time(game: str, action: str) -> bool:
    from dicetower.game_hooks import hooks_for

    return action in ("end-turn", "end-fight", "initiative", *hooks_for(game).endings)


def _is_as_announced(logged: LoggedEntry, table: Table) -> bool:
    """Whether the laptop has changed only bookkeeping in the entry, such as a seat or a turn."""
    shown, done = (
        describe_effects(each or [], table) for each in (logged.announced, logged.effects)
    )
    return logged.instead is not None and shown == done
