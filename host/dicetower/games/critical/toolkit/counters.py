"""Edits named counters. Marks hold steps rather than values, so that two tabs' changes add up."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING

from dicetower.errors import NotFound
from dicetower.games.critical.toolkit.edit_context import as_edit, differences, new_id, read_name
from dicetower.games.critical.toolkit.request_models import MOST_COUNT, MOST_COUNTERS
from dicetower.games.critical.toolkit.state import COUNTER, Counter
from dicetower.user_input import quote
from shared_rules.errors import Refusal

if TYPE_CHECKING:
    from dicetower.games.critical.toolkit.edit_context import EditContext
    from dicetower.games.critical.toolkit.request_models import CounterEdit, CounterMove, NewCounter
    from dicetower.games.critical.toolkit.state import Facts


def add(context: EditContext, new: NewCounter) -> None:
    others = context.state.all_counters()
    if len(others) >= MOST_COUNTERS:
        raise Refusal(f"a campaign has at most {MOST_COUNTERS} counters: delete one first")
    counter = Counter(read_name(new.name, others), new.value, new.most)
    _refuse_if_over(counter.value, counter.most)
    context.mark(COUNTER, "add", _whole(new_id(others), counter), public=new.shown)


def edit(context: EditContext, key: str, edit: CounterEdit) -> None:
    counter = _find(context, key)
    wanted = edit.model_dump(exclude={"was"}, exclude_none=True)
    if edit.name not in (None, counter.name):
        wanted["name"] = read_name(wanted["name"], context.state.all_counters(), key)
    if "most" in edit.model_fields_set:
        wanted["most"] = edit.most
    changes = differences(asdict(counter), wanted, edit.was, counter.name)
    if "value" in changes:
        _refuse_if_over(changes["value"], changes.get("most", counter.most))
        changes["by"] = changes.pop("value") - counter.value
    if changes:
        _mark(context, key, "edit", changes)


def remove(context: EditContext, key: str) -> None:
    _mark(context, key, "remove", {})


def move(context: EditContext, key: str, move: CounterMove) -> None:
    counter, shown = _find(context, key), context.state.shown_counters.get(key)
    if move.do == "step":
        most = counter.most or MOST_COUNT
        if not 0 <= counter.value + move.by <= most:
            raise Refusal(f"{counter.name} is at {counter.value}, and goes from 0 to {most}")
        if move.by:
            _mark(context, key, "step", {"by": move.by})
    elif move.do == "show" and shown != counter:
        context.mark(COUNTER, "show", _whole(key, counter), public=True)
    elif move.do == "hide" and shown:
        _mark(context, key, "hide", {})


def _find(context: EditContext, key: str) -> Counter:
    if counter := context.state.all_counters().get(key):
        return counter
    raise NotFound(f"no counter has the id {quote(key)}: it may have been deleted")


def _mark(context: EditContext, key: str, do: str, changes: Facts) -> None:
    """Logs a change. For a shown counter it is public, and uses the name that the players know."""
    shown = context.state.shown_counters.get(key)
    name = (shown or _find(context, key)).name
    context.mark(COUNTER, do, as_edit(key, name, changes), public=shown is not None)


def _whole(key: str, counter: Counter) -> Facts:
    return {"id": key} | {name: value for name, value in asdict(counter).items() if value}


def _refuse_if_over(value: int, most: int | None) -> None:
    if most is not None and value > most:
        raise Refusal(f"value: {value} is over the maximum of {most}")
