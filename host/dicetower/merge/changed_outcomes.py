"""Finds where an entry's outcome on this table differs from the one that was announced."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from dicetower.game_hooks import hooks_for
from dicetower.merge.apply_changes import matters
from dicetower.merge.concurrent_entries import claims, is_ending
from shared_rules.state.changes import enact, revert
from shared_rules.state.sheets import SHARED, is_seated

if TYPE_CHECKING:
    from shared_rules.engine.definitions import Game
    from shared_rules.state.changes import Effect
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Sheet, Table

    Details = dict[str, Any]


class _Step(NamedTuple):
    """One sheet on either side of an entry."""

    before: Sheet
    after: Sheet


def differences(
    game: Game, entry: Entry, announced: list[Effect], before: Table, after: Table
) -> list[Details]:
    """Returns each difference, as its `subject` and `what` differs. Hits that add up give none."""
    hooks = hooks_for(game.name)
    if entry.action in ("edit", "undo", "redo", "gap") or is_ending(hooks, entry.action):
        return []
    shown_before, shown_after = dict(before), dict(before)
    revert(shown_before, announced)
    enact(shown_after, announced)
    subjects = {subject for _, subject, *_ in entry.changes}
    subjects = {
        x for x in subjects if x == SHARED or (is_seated(before, x) and is_seated(after, x))
    }
    found, skipped = hooks.changed_outcomes(entry, before)
    skipped |= {
        (subject, field) for subject, field, *_ in claims(hooks, entry.action, entry.changes)
    }
    down = {each["subject"] for each in found if each["what"] == "down_already"}
    for subject in sorted(subjects - down):
        shown = _Step(shown_before.get(subject, {}), shown_after.get(subject, {}))
        real = _Step(before.get(subject, {}), after.get(subject, {}))
        fields = {*shown.before, *shown.after, *real.after}
        fields = {each for each in fields if matters(each) and (subject, each) not in skipped}
        fate = _fate(game, shown, real) if subject != SHARED else None
        others = [fate] if fate else _amounts(sorted(fields), shown, real, hooks.spent_fields)
        found += [each | {"subject": subject} for each in others]
    return found


def _fate(game: Game, shown: _Step, real: _Step) -> Details | None:
    """Returns how a character's conditions, or their being up or down, differ from those shown."""
    shown_marks, real_marks = (
        [mark for mark in new.get("conditions", ()) if mark not in old.get("conditions", ())]
        for old, new in (shown, real)
    )
    shown_fall, real_fall = (game.able(old) - game.able(new) for old, new in (shown, real))
    gained = [mark for mark in real_marks if mark not in shown.after.get("conditions", ())]
    missed = [mark for mark in shown_marks if mark not in real.after.get("conditions", ())]
    if real_fall > max(0, shown_fall) or gained:
        return {"what": "falls", "marks": gained}
    if shown_fall > 0 and not game.able(real.before):
        return {"what": "down_already"}
    if shown_fall > max(0, real_fall) or missed:
        return {"what": "stands", "marks": missed}
    return {"what": "rises"} if real_fall < min(0, shown_fall) else None


def _amounts(fields: list[str], shown: _Step, real: _Step, spent: tuple[str, ...]) -> list[Details]:
    """Returns the numbers that changed by another amount, and what was spent but not there."""
    found: list[Details] = []
    for field in fields:
        values = [sheet.get(field) for sheet in (*shown, *real)]
        if all(value is None or type(value) is int for value in values):
            old, new, was, now = (value or 0 for value in values)
            if field in spent and new < old and was - now < old - new:
                found.append({"what": "overspent", "field": field})
            elif now - was != new - old and now != new:
                found.append({"what": "amount", "field": field, "by": [new - old, now - was]})
        elif field in ("items", "equipment"):
            # In a game that does not declare the field, it may hold anything.
            lists = [value if type(value) is list else [] for value in values]
            uses = [[x.get("used") for x in each if type(x) is dict] for each in lists]
            old, new, was, now = (sum(x for x in each if type(x) is int) for each in uses)
            if new - old > now - was >= 0:
                found.append({"what": "overspent", "field": field})
    return found
