"""Prepares clue cards, tokens and other components, and shows, gives or takes them back."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING

from dicetower.campaign.sheet_conversion import ids_by_name
from dicetower.errors import NotFound, StaleRequest
from dicetower.games.critical.toolkit.edit_context import as_edit, differences, new_id, read_name
from dicetower.games.critical.toolkit.request_models import MOST_COMPONENTS, MOST_TEXT
from dicetower.games.critical.toolkit.state import COMPONENT
from dicetower.user_input import quote, read_character, read_text
from shared_rules.errors import Refusal
from shared_rules.state.sheets import is_player

if TYPE_CHECKING:
    from dicetower.games.critical.toolkit.edit_context import EditContext
    from dicetower.games.critical.toolkit.request_models import (
        ComponentEdit,
        ComponentMove,
        NewComponent,
    )
    from dicetower.games.critical.toolkit.state import Component, Facts


def add(context: EditContext, new: NewComponent) -> None:
    others = context.state.all_components(context.episode)
    if len(others) >= MOST_COMPONENTS:
        raise Refusal(f"a campaign has at most {MOST_COMPONENTS} components: delete one first")
    face = _face(read_name(new.name, others), new.kind, _read_lines(new.text), new.lent)
    due = context.episode if new.due is None else new.due
    context.mark(COMPONENT, "add", face | {"id": new_id(others), "due": due}, public=False)


def edit(context: EditContext, key: str, edit: ComponentEdit) -> None:
    component = _find(context, key)
    wanted = edit.model_dump(exclude={"was"}, exclude_none=True)
    if edit.name not in (None, component.name):
        wanted["name"] = read_name(
            wanted["name"], context.state.all_components(context.episode), key
        )
    if edit.text is not None:
        wanted["text"] = _read_lines(edit.text)
    changes = differences(asdict(component), wanted, edit.was, component.name)
    if key in context.state.out(context.episode):
        seen = {name: changes.pop(name) for name in changes.keys() - {"due"}}
        if seen:
            facts = as_edit(key, component.name, seen) | {"episode": context.episode}
            context.mark(COMPONENT, "edit", facts, public=True)
    if changes:
        context.mark(COMPONENT, "edit", as_edit(key, component.name, changes), public=False)


def remove(context: EditContext, key: str) -> None:
    name = _find(context, key).name
    if key in context.state.out(context.episode):
        raise StaleRequest(f"the players have {name}: take it back first")
    context.mark(COMPONENT, "remove", {"id": key, "name": name}, public=False)


def move(context: EditContext, key: str, move: ComponentMove) -> None:
    component, handout = _find(context, key), context.state.out(context.episode).get(key)
    if move.to is not None and move.do != "give":
        raise Refusal("to: goes only with give")
    facts: Facts = {"id": key, "name": component.name, "episode": context.episode}
    if move.do in ("show", "give"):
        facts |= _face(component.name, component.kind, component.text, component.lent)
        facts |= {} if move.to is None else _holder(context, move.to)
        place = "shown" if move.do == "show" else "given"
        if handout and (handout.place, handout.to) == (place, facts.get("to", "")):
            return
    elif move.do == "use" and component.kind != "token":
        raise Refusal(f"{component.name} is not a clue token, so it cannot be used up")
    elif not handout:
        raise StaleRequest(f"the players do not have {component.name}")
    context.mark(COMPONENT, move.do, facts, public=True)


def _find(context: EditContext, key: str) -> Component:
    if component := context.state.all_components(context.episode).get(key):
        return component
    raise NotFound(f"no component has the id {quote(key)}: it may have been deleted")


def _face(name: str, kind: str, text: str, lent: bool) -> Facts:
    face = {"name": name, "kind": kind, "text": text, "lent": lent}
    return {key: value for key, value in face.items() if value}


def _holder(context: EditContext, name: str) -> Facts:
    table = context.table
    subject = read_character(name, ids_by_name(table), "to")
    if not is_player(table[subject]) or table[subject].get("hidden"):
        raise Refusal(f"to: {table[subject]['name']} is not a PC whom the players know")
    return {"to": subject, "holder": table[subject]["name"]}


def _read_lines(text: str) -> str:
    if (length := len(text.strip())) > MOST_TEXT:
        raise Refusal(f"text: has {length:,} characters, and may have {MOST_TEXT:,}")
    lines = [line.strip() and read_text(line, "text", MOST_TEXT) for line in text.splitlines()]
    return "\n".join(lines).strip()
