"""Tells the GM what an undo would lose, and why one has left a value as it was."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.engine.entry_text import UNTOLD
from shared_rules.engine.result_text import caption
from shared_rules.state.sheets import SHARED, is_seated, name_of, names_of

if TYPE_CHECKING:
    from dicetower.campaign.campaign import Campaign
    from dicetower.db.log import LoggedEntry
    from shared_rules.state.changes import Effect
    from shared_rules.state.sheets import Table


def undo_warning(campaign: Campaign, entry_id: str) -> str:
    """A question to ask first if the undo would remove characters who have changed since."""
    target, table = campaign.find(entry_id), campaign.table()
    if target is None or target.undone:
        return ""
    made = {x[0] for x in target.effects if x[1:3] == ["name", None] and is_seated(table, x[0])}
    changed = [
        subjects
        for logged in (campaign.log(target.position) if made else ())
        if not (logged.undone or logged.entry.target())
        and (subjects := made & {effect[0] for effect in _told(logged.effects)})
    ]
    if not changed:
        return ""
    names = names_of(table, sorted(made, key=lambda each: table[each].get("seat", 0)))
    later = "1 later change" if len(changed) == 1 else f"{len(changed)} later changes"
    return f"Undoing this removes {names}, with {later}. Redo can bring them back. Undo it?"


def overruled(
    campaign: Campaign, logged: LoggedEntry, target: LoggedEntry, table: Table
) -> list[str]:
    """For an undo or a redo: the target's fields that it left alone, and what decides them."""
    left = {tuple(effect[:2]) for effect in _told(target.effects)}
    left -= {tuple(effect[:2]) for effect in logged.effects}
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


def _decided(logged: LoggedEntry) -> set[tuple[str, ...]]:
    """The fields that it changed or aimed at: a hit on someone at 0 HP decides their HP too."""
    aimed = [each[1:3] for each in logged.changes() if each[0] in ("set", "add", "drain")]
    return {tuple(each[:2]) for each in logged.effects + aimed}


def _told(effects: list[Effect]) -> list[Effect]:
    return [effect for effect in effects if f" {effect[1]} " not in UNTOLD]
