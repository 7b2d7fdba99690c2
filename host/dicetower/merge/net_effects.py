"""Turns a handheld's net effects into changes for the laptop's table, when entries are lost."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from shared_rules.engine.entry_text import UNLISTED
from shared_rules.state.sheets import SHARED, is_seated, read

if TYPE_CHECKING:
    from shared_rules.state.changes import Change, Effect
    from shared_rules.state.sheets import Table

_SCORES = ("str", "dex", "cha")  # One that is absent is assumed, and does not start from 0.


def shift_starts(effects: list[Effect], by: list[Effect]) -> list[Effect]:
    """Returns the effects with their starting values moved on by the effects in `by`."""
    net = {(subject, field): (before, after) for subject, field, before, after in effects}
    for subject, field, before, after in by:
        start, end = net.get((subject, field), (before, before))
        net[subject, field] = _shifted(start, before, after), end
    return [[*place, start, end] for place, (start, end) in sorted(net.items()) if start != end]


def subtract(effects: list[Effect], had: list[Effect]) -> list[Effect]:
    """Returns what is left of the effects once `had` has been applied. Newcomers stay whole."""
    left = shift_starts(effects, had)
    named = {subject for subject, field, before, _ in left if field == "name" and before is None}
    new = named - {subject for subject, field, _, _ in left if field == "removed"}
    spans = {(subject, field): span for subject, field, *span in left if subject not in new}
    spans |= {(subject, field): span for subject, field, *span in effects if subject in new}
    return [[*place, *spans[place]] for place in sorted(spans)]


def _shifted(value: Any, before: Any, after: Any) -> Any:
    """Changes a value in the same way as another went from `before` to `after`."""
    kinds = {type(each) for each in (value, before, after) if each is not None}
    if value != before and kinds == {int}:
        return (value or 0) + (after or 0) - (before or 0)
    if value != before and kinds == {list}:
        held, was, now = value or [], before or [], after or []
        kept = [item for item in held if item in now or item not in was]
        return kept + [item for item in now if item not in was + held] or None
    return after


def _adds_up(now: Any, before: Any, after: Any) -> bool:
    """Whether an effect can be an addition, which survives an earlier undo. None counts as 0."""
    kinds = {type(each) for each in (now, before, after) if each is not None}
    return kinds == {int} and (after is not None or now not in (before, None))


def changes_for(effects: list[Effect], table: Table) -> list[Change]:
    """Returns changes that do to this table what the effects did to the handheld's."""
    sheets: dict[str, dict[str, tuple[Any, Any]]] = {}
    for subject, field, before, after in effects:
        sheets.setdefault(subject, {})[field] = before, after
    return [change for each in sheets for change in _sheet_changes(table, each, sheets[each])]


def _sheet_changes(table: Table, subject: str, spans: dict[str, tuple[Any, Any]]) -> list[Change]:
    """Returns one sheet's changes. It is added or removed whole, so that a hidden one stays so."""
    was, now = spans.get("name", ("", "")) if subject != SHARED else ("", "")
    here = subject == SHARED or is_seated(table, subject)
    if now is None:
        hiding = [["set", subject, "hidden", True]] if spans.get("hidden") == (None, True) else []
        return [*hiding, ["remove", subject]] if here else []
    if was is None:
        returning = "removed" in spans
        if here or returning != ("removed" in table.get(subject, ())):
            return []
        return [["set", subject, field, after] for field, (_, after) in spans.items()]
    found = (_change(table, subject, field, *span) for field, span in spans.items() if here)
    return [change for change in found if change]


def _change(table: Table, subject: str, field: str, before: Any, after: Any) -> Change | None:
    now, counts = read(table, subject, field), f" {field} " not in UNLISTED
    if now != before and not counts:
        return None  # The fight has gone on without the handheld.
    if before is None and type(now) is type(after) is int and field in _SCORES:
        return ["set", subject, field, min(now, after)]
    if not (counts and _adds_up(now, before, after)):
        return ["set", subject, field, _shifted(now, before, after)]
    crossed, most = now != before, read(table, subject, "max_" + field)
    now, before, after = now or 0, before or 0, after or 0
    low = 0 if crossed and min(now, after) >= 0 else None
    high = most if crossed and type(most) is int and max(now, after) <= most else None
    return ["add", subject, field, after - before, low, high]
