"""Tells the GM what an undo would lose, and why one has left a value as it was."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.engine.entry_text import UNLISTED
from shared_rules.engine.result_text import caption
from shared_rules.state.sheets import SHARED, is_seated, name_of, names_of

if TYPE_CHECKING:
    from dicetower.campaign.campaign import Campaign
    from dicetower.db.log import LoggedEntry
    from shared_rules.state.changes import Effect
    from shared_rules.state.sheets import Table


def undo_warning(campaign: Campaign, entry_id: str) -> str:
    """Returns a question to ask if an undo would remove characters who have changed since."""
    target, table = campaign.find(entry_id), campaign.table()
    if target is None or target.undone:
        return ""
    made = {
        subject
        for subject, field, before, _ in target.effects
        if field == "name" and before is None and is_seated(table, subject)
    }
    changed = [
        subjects
        for logged in (campaign.log(target.position) if made else ())
        if not (logged.undone or logged.entry.target())
        and (subjects := made & {subject for subject, _ in _visible_fields(logged.effects)})
    ]
    if not changed:
        return ""
    names = names_of(table, sorted(made, key=lambda each: table[each].get("seat", 0)))
    later = "1 later change" if len(changed) == 1 else f"{len(changed)} later changes"
    return f"Undoing this removes {names}, with {later}. Redo can bring them back. Undo it?"


def overridden_fields(
    campaign: Campaign, logged: LoggedEntry, target: LoggedEntry, table: Table
) -> list[str]:
    """Describes each field that an undo or redo left unchanged because a later entry set it."""
    left = _visible_fields(target.effects)
    left -= _visible_fields(logged.effects)
    if not left:
        return []
    lines = []
    for later in campaign.log(target.position, logged.position, newest=True):
        if later.entry.target() == target.entry.id and later.entry.action == logged.entry.action:
            return []  # The same thing twice does nothing more.
        if later.undone or later.entry.target():
            continue
        cause = "a later edit" if later.entry.action == "edit" else "a later entry"
        for subject, field in sorted(left & _decided(later)):
            owner = "" if subject == SHARED else f"{name_of(table, subject)}'s "
            lines.append(f"{owner}{caption(field)} is unchanged: {cause} has set it")
            left.remove((subject, field))
        if not left:
            break
    return lines


def _decided(logged: LoggedEntry) -> set[tuple[str, str]]:
    """Returns the fields that an entry changed or tried to, as a hit at 0 HP decides the HP too."""
    fields = _visible_fields(logged.effects)
    for change in logged.changes():
        match change:
            case ["set" | "add" | "drain", str(subject), str(field), *_]:
                fields.add((subject, field))
    return fields


def _visible_fields(effects: list[Effect]) -> set[tuple[str, str]]:
    """Returns each effect's subject and field, less the rules' own bookkeeping."""
    return {(subject, field) for subject, field, _, _ in effects if f" {field} " not in UNLISTED}
