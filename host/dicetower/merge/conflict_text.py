"""Describes conflicts in plain words, with the names that the characters have now."""

from __future__ import annotations

from string import Formatter
from typing import TYPE_CHECKING, Any

from dicetower.game_hooks import hooks_for
from dicetower.merge import conflict_rows
from dicetower.merge.conflict_rows import ABSENT, GAP, LAPSED, LATE, NAMESAKE, OUTCOME, VALUE
from dicetower.merge.validate import has_expected_form
from shared_rules.dice.die import signed
from shared_rules.engine.definitions import load_game
from shared_rules.engine.entry_text import assumed, show
from shared_rules.engine.result_text import caption
from shared_rules.state.sheets import SHARED, name_of, names_of

if TYPE_CHECKING:
    from dicetower.db.log import Log, LoggedEntry
    from dicetower.merge.conflict_rows import ConflictRow
    from shared_rules.state.changes import Effect
    from shared_rules.state.sheets import Table

_OUTCOMES = {
    "falls": "{name} ends up {marks}, which was not shown.",
    "stands": "{name} does not end up {marks}, as was shown.",
    "rises": "{name} is up again, which was not shown.",
    "down_already": "{name} was down already.",
    "overspent": "{owner}{field}: more was spent than was left. What was rolled stands.",
    "amount": "{owner}{field} changed by {real}, and not by the {shown} that was shown.",
}
_LATE = {
    "initiative": "An initiative arrived after play had moved on. Its order is not used.",
    "undecided": "The fight was shown as over, but both sides still stand, so it goes on.",
}
_REQUIRED_DETAILS: dict[str, dict[str, type]] = {
    VALUE: {"subject": str, "field": str, "now": object, "other": object},
    OUTCOME: {"subject": str, "what": str},
    ABSENT: {"subject": str, "others": list},
    NAMESAKE: {"renamed": list},
    LATE: {"what": str},
    GAP: {"subjects": list},
}
_WORKED_OUT = {"name", "names", "owner", "field", "marks", "given", "shown", "real"}  # Not stored.
_MALFORMED = "This entry is malformed, or from a newer dicetower: check what it has changed."


def is_readable(conflict: ConflictRow, game: str) -> bool:
    """Whether this version can describe a stored conflict. A newer one may have written it."""
    details, required = conflict.details, _REQUIRED_DETAILS.get(conflict.kind)
    if required is None or not isinstance(details, dict):
        return False
    if not all(key in details and isinstance(details[key], kind) for key, kind in required.items()):
        return False
    if "what" not in required:
        return True
    text = _template(conflict, game)
    blanks = {name for _, name, _, _ in Formatter().parse(text) if name}
    return bool(text) and blanks <= details.keys() | _WORKED_OUT


def _template(conflict: ConflictRow, game: str) -> str:
    """Returns the sentence for a late entry or a changed outcome, or "" for an unknown one."""
    hooks, what = hooks_for(game), conflict.details["what"]
    if conflict.kind == LATE:
        return _LATE.get(what) or hooks.late_texts.get(what, "")
    return _OUTCOMES.get(what) or hooks.outcome_texts.get(what, "")


def headline(conflict: ConflictRow, game: str, table: Table) -> str:
    """Describes a readable conflict in a sentence."""
    details = conflict.details
    if conflict.kind == VALUE:
        return f"Two devices changed {_owner(table, details)}{caption(details['field'])}."
    if conflict.kind == OUTCOME:
        return _template(conflict, game).format_map(details | _outcome_words(details, table))
    if conflict.kind == ABSENT:
        return f"{who(table, details)} was removed on one device and changed on another."
    if conflict.kind == NAMESAKE:
        pairs = details["renamed"]
        return " ".join(f"There were two of {was}: the later is {now}." for _, was, now in pairs)
    if conflict.kind == LATE:
        return _template(conflict, game).format(names=names_of(table, details.get("subjects", [])))
    if conflict.kind == GAP:
        names = [name_of(table, each) if each else "the party" for each in details["subjects"]]
        return f"A gap's net effect met other changes to {', '.join(names)}."
    raise ValueError(conflict.kind)


def effects_in_conflict(
    logged: LoggedEntry, effects: list[Effect], details: dict[str, Any]
) -> list[Effect]:
    """Returns the effects that a conflict shows: its subjects', or for an edit, its field's."""
    subjects = [details["subject"]] if "subject" in details else details.get("subjects", [])
    shown, typed = [], []
    for effect in effects:
        subject, field, _, _ = effect
        if subject in subjects and field != "removed":
            shown.append(effect)
            if field == details.get("field") and logged.entry.action == "edit":
                typed.append(effect)
    return typed or shown


def who(table: Table, details: dict[str, Any]) -> str:
    """Returns the subject's name. The details have it for a character whose creation was undone."""
    subject = details["subject"]
    return name_of(table, subject) if subject in table else details.get("name") or "Someone"


def _owner(table: Table, details: dict[str, Any]) -> str:
    return "" if details["subject"] == SHARED else f"{who(table, details)}'s "


def _outcome_words(details: dict[str, Any], table: Table) -> dict[str, str]:
    shown, real = map(signed, details.get("by", (0, 0)))
    return {
        "name": who(table, details),
        "owner": _owner(table, details),
        "field": caption(details.get("field", "")),
        "marks": " and ".join(caption(mark).lower() for mark in details.get("marks", ())) or "down",
        "given": f", and was marked {caption(mark)}" if (mark := details.get("mark")) else "",
        "shown": shown,
        "real": real,
    }


def value_of(field: str, value: Any, table: Table) -> str:
    """Describes a field's value, with enough of each item to tell two lists apart."""
    if value is None:
        return "yes" if field == "in_scene" else str(assumed(table, field, None) or "none")
    if isinstance(value, list):
        return ", ".join(value_of(field, item, table) for item in value)
    if isinstance(value, dict):
        rest = [
            caption(key).lower() + ("" if item is True else f" {value_of(key, item, table)}")
            for key, item in value.items()
            if key != "name"
        ]
        listed = ", ".join(rest)
        return f"{value['name']} ({listed})" if "name" in value and rest else listed or show(value)
    if field == "occupants":
        return name_of(table, value)
    return caption(value) if field == "conditions" else show(value)


def merge_notes(campaign: Log, logged: LoggedEntry, table: Table) -> list[str]:
    """Returns notes for the log on what merging found. They stay after a conflict is settled."""
    entry = logged.entry
    notes = [] if has_expected_form(entry, load_game(campaign.game)) else [_MALFORMED]
    found = conflict_rows.of_entry(campaign, entry.id)
    if target := entry.target():
        found += conflict_rows.of_undo(campaign, entry.id, target)
    for conflict in found:
        if conflict.settled == LAPSED or not is_readable(conflict, campaign.game):
            continue
        text = headline(conflict, campaign.game, table)
        if conflict.entry != entry.id:
            notes.append(f"A later entry no longer follows. {text}")
        elif "undo" in conflict.details:
            cause = campaign.find(conflict.details["undo"])
            done = "redone" if cause and cause.entry.redoes() else "undone"
            notes.append(f"An earlier entry has been {done}. {text}")
        elif conflict.kind not in (OUTCOME, GAP):  # The note on what the handheld showed has those.
            notes.append(text)
    return notes
