"""Makes the entry for values that were typed on to a sheet, with what follows from them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.engine.definitions import load
from shared_rules.engine.fight import end_if_decided
from shared_rules.engine.pending_changes import PendingChanges
from shared_rules.engine.result_text import caption
from shared_rules.errors import Refusal
from shared_rules.state.entry import Entry
from shared_rules.state.sheets import SHARED

if TYPE_CHECKING:
    from typing import Any

    from shared_rules.engine.definitions import Game
    from shared_rules.engine.fields import Field
    from shared_rules.state.sheets import Table


def edit_changes(
    game: Game, table: Table, subject: str, values: dict[str, Any], relative: tuple[str, ...] = ()
) -> Entry:
    """Returns the entry that gives a sheet these values. Refuses a number over its maximum.

    The `relative` fields were typed as +2 or -2. They are logged as that step, so that they add up
    with another device's changes.
    """
    module, pending = load("games." + game.name + ".sheet"), PendingChanges(table)
    fields = module.SHARED_FIELDS if subject == SHARED else module.FIELDS
    sheet = table[subject]
    for field in fields:
        name = field.name
        if name in relative and (name in sheet or field.default == 0):
            value, most = values[name] or 0, values.get(field.most, sheet.get(field.most))
            step = value - sheet.get(name, 0)
            high = max(most or field.options[1], value) if step > 0 else None
            pending.change("add", subject, name, step, field.options[0], high)
        elif name in values:
            pending.change("set", subject, name, values[name])
    if subject != SHARED:
        if "hidden" in values and "name" not in values:
            load("engine.add_remove").name_revealed(pending, subject)
        for field in fields:
            if field.most:
                _keep_to_maximum(pending, subject, field, values)
        if hasattr(module, "after_edit"):
            module.after_edit(pending, subject)
        if not game.able(pending.table[subject]):
            end_if_decided(pending, game)
    facts = {"flags": pending.flags} if pending.flags else {}
    return Entry("edit", {"who": subject} if subject else {}, facts, [], pending.changes)


def _keep_to_maximum(
    pending: PendingChanges, subject: str, field: Field, typed: dict[str, Any]
) -> None:
    """Lowers a value with its maximum, and refuses one that is typed above it.

    A value that a party file put over its maximum may stay there.
    """
    sheet, name = pending.table[subject], field.name
    old, new = pending.before[subject].get(name, field.default), sheet.get(name, field.default)
    most = sheet.get(field.most)
    if most is None:
        if field.default and name in typed and (new or 0) > field.default:
            pending.set(subject, field.most, new)  # It was only assumed, as the value was.
    elif new is not None and new > most:
        if name in typed and (old is None or new > old or field.most in typed):
            raise Refusal(
                f"{sheet['name']}: {caption(name)} {new} is over {caption(field.most)} {most}"
            )
        if field.most in typed:
            pending.set(subject, name, most)
