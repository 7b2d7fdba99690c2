"""Changes say what was meant; applying them to a table gives effects, which say what happened.

A change is [operation, subject, ...] and an effect is [subject, field, before, after]. Logged
entries are replayed through this module, so an operation's meaning never changes: add a new
one and raise OPERATIONS_VERSION.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.on_demand import on_demand
from shared_rules.state.sheets import read, write

if TYPE_CHECKING:
    from typing import Any, TypeAlias

    from shared_rules.state.sheets import Table

    Change: TypeAlias = list[Any]
    Effect: TypeAlias = list[Any]

OPERATIONS_VERSION = 3


def subject_of(change: Change) -> Any:
    """Returns the id of the sheet that a change is to, or of the entry that it undoes or redoes."""
    return change[1]


def apply(table: Table, changes: list[Change]) -> list[Change]:
    """Applies the changes, and returns those that this version does not understand."""
    unknown = []
    todo = changes[::-1]
    while todo:
        change = todo.pop()
        try:
            operation, subject = change[:2]
            if operation == "when":
                todo += _if_reached(table, change)[::-1]
                continue
            values = _values_after(table, change)
        except (ValueError, TypeError, LookupError, AttributeError):
            unknown.append(change)
            continue
        for field, value in values:
            write(table, subject, field, value)
    return unknown


def _if_reached(table: Table, change: Change) -> list[Change]:
    """Returns a `when`'s changes if its fields add up to the limit. A list counts as its length."""
    _, subject, fields, limit, within = change
    values = [read(table, _checked(subject, str), field, 0) for field in _checked(fields, list)]
    held = sum([len(value) if type(value) is list else value for value in values])
    then = [[inner[0], subject] + inner[1:] for inner in within]
    return then if held >= _checked(limit, int) else []


def _values_after(table: Table, change: Change) -> list[tuple[str, Any]]:
    operation, subject, *arguments = change
    _checked(subject, str)
    if operation in ("undo", "redo"):
        return []  # These need the log, so the caller handles them.
    if operation == "make":
        (sheet,) = arguments
        return list(sheet.items())
    if operation == "remove" and not arguments:
        sheet = table.get(subject, {})
        name = sheet.get("name", sheet.get("removed"))
        return [(field, None) for field in sheet] + [("removed", name)]
    field = _checked(arguments.pop(0), str)
    if operation == "set":
        (value,) = arguments
        return [(field, value)]
    if operation == "add":
        amount, low, high = arguments
        start = _clamp(read(table, subject, field, 0), low, high)
        return [(field, _clamp(start + amount, low, high))]
    if operation == "drain":
        amount, reserve, condition = arguments
        return _drain(table.get(subject, {}), field, _checked(amount, int), reserve, condition)
    items = _checked(read(table, subject, field, []), list)
    if operation == "tally":
        return [(field, _tally(items, *arguments) or None)]
    (item,) = arguments
    if operation == "put":
        return [] if item in items else [(field, items + [item])]
    if operation == "push":
        return [(field, items + [item])]
    if operation == "take":
        return [(field, [other for other in items if other != item] or None)]
    raise ValueError(operation)


def _drain(
    sheet: dict[str, Any], field: str, amount: int, reserve: str | None, condition: str
) -> list[tuple[str, Any]]:
    """Takes from field, then from reserve. Emptying the last of them brings the condition."""
    values: list[tuple[str, Any]] = []
    left = 1
    for name in (field, reserve):
        if name is None:
            break
        if amount <= 0:
            return values
        held = max(0, _checked(sheet.get(_checked(name, str), 0), int))
        left = max(0, held - amount)
        amount -= held
        values.append((name, left))
    conditions = sheet.get("conditions", [])
    if not left and condition not in conditions:
        values.append(("conditions", conditions + [condition]))
    return values


@on_demand
def _tally(items: list[Any], name: str, key: str, amount: int, most: int | None) -> list[Any]:
    """Adds to a count in the first item of that name that it would change. 0 is left out."""
    for at, item in enumerate(items):
        count = _clamp(item.get(key, 0) + amount, 0, most)
        if item.get("name") == name and count != item.get(key, 0):
            changed = dict(item)
            changed[_checked(key, str)] = count
            if not count:
                del changed[key]
            return items[:at] + [changed] + items[at + 1 :]
    return items


def _checked(value: Any, kind: type) -> Any:
    if type(value) is not kind:
        raise TypeError(kind)
    return value


def _clamp(value: int, low: int | None, high: int | None) -> int:
    _checked(value, int)
    if high is not None:
        value = min(value, high)
    return value if low is None else max(value, low)


def effects_between(before: Table, after: Table) -> list[Effect]:
    effects = []
    subjects = [subject for subject in after if after[subject] is not before.get(subject)]
    for subject in sorted(subjects + [gone for gone in before if gone not in after]):
        old, new = before.get(subject, {}), after.get(subject, {})
        fields = [field for field in new if new[field] != old.get(field)]
        fields += [gone for gone in old if gone not in new and old[gone] is not None]
        for field in sorted(fields):
            effects.append([subject, field, old.get(field), new.get(field)])
    return effects


def enact(table: Table, effects: list[Effect]) -> None:
    """Writes each effect's new value to the table."""
    for subject, field, _, after in effects:
        write(table, subject, field, after)


def revert(table: Table, effects: list[Effect]) -> None:
    """Writes each effect's old value to the table."""
    for subject, field, before, _ in effects:
        write(table, subject, field, before)
