"""Finds the conflicts between an entry that has been applied and those that it had not seen."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from dicetower.merge.apply_changes import absentees, apply_changes, fields_named, matters
from dicetower.merge.changed_outcomes import differences
from dicetower.merge.concurrent_entries import claims, is_ending, name_others, touches
from dicetower.merge.conflict_rows import ABSENT, GAP, OUTCOME, VALUE, ConflictRow
from shared_rules.state.sheets import is_seated, read

if TYPE_CHECKING:
    from collections.abc import Iterator

    from dicetower.db.log import LoggedEntry
    from dicetower.game_hooks import Spot
    from dicetower.merge.concurrent_entries import ConcurrentEntries
    from dicetower.merge.validate import ValidatedEntry
    from shared_rules.state.changes import Change, Effect
    from shared_rules.state.sheets import Table

_MOST_REORDERED = 20


class _Span(NamedTuple):
    before: Any
    after: Any


class AppliedEntry(NamedTuple):
    """An entry with what the earlier steps of the merge have worked out."""

    validated: ValidatedEntry
    changes: list[Change]  # As they were applied.
    before: Table
    after: Table
    effects: list[Effect]
    announced: list[Effect] | None
    toggled: LoggedEntry | None  # The entry that it has undone or redone.


def find_conflicts(
    applied: AppliedEntry, concurrent: ConcurrentEntries | None
) -> list[ConflictRow]:
    if concurrent is None:
        return []
    entry, toggled = applied.validated.entry, applied.toggled
    search, announced = _Search(applied, concurrent), applied.announced or []
    if entry.action == "gap":
        return list(search.gap(announced))
    found = list(search.removals())
    if not entry.target():
        values = list(search.values(announced))
        found += [*values, *search.outcomes(values)]
    # An undo collides with nothing if it is a repeat, or the others never saw its target.
    elif toggled is not None and toggled.position <= concurrent.seen:
        back = [[subject, field, new, old] for subject, field, old, new in toggled.effects]
        found += search.values(announced or (toggled.effects if entry.redoes() else back))
    return found


class _Search:
    """Has a method for each kind of conflict."""

    def __init__(self, applied: AppliedEntry, concurrent: ConcurrentEntries) -> None:
        self._applied = applied
        self._entry = applied.validated.entry
        self._before, self._after = applied.before, applied.after
        self._concurrent, self._hooks = concurrent, concurrent.hooks
        self._is_ending = is_ending(self._hooks, self._entry.action)

    def removals(self) -> Iterator[ConflictRow]:
        """Finds changes to a removed character, and the removal of one that others have changed."""
        entry, concurrent = self._entry, self._concurrent
        missed = [] if self._is_ending else _missed_subjects(self._before, self._applied.changes)
        for subject in missed:
            theirs = concurrent.changed((subject, "name", ""))
            names = [
                old
                for logged in theirs.values()
                for who, field, old, _ in logged.effects
                if (who, field) == (subject, "name")
            ]
            details = {"subject": subject, "name": names[-1] if names else None}
            yield ConflictRow(entry.id, ABSENT, name_others(theirs) | details)
        for subject, sheet in self._before.items():
            is_removed = is_seated(self._before, subject) and not is_seated(self._after, subject)
            if is_removed and (theirs := concurrent.changed((subject, "", ""))):
                details = {"subject": subject, "name": sheet["name"], "removes": True}
                yield ConflictRow(entry.id, ABSENT, name_others(theirs) | details)

    def values(self, announced: list[Effect]) -> Iterator[ConflictRow]:
        """Finds each field where one side set a value and the other changed it."""
        changes = self._applied.changes
        if self._is_ending:
            announced = []  # An earlier ending may have done what this one announced.
        shown = {(subject, field): _Span(old, new) for subject, field, old, new in announced}
        claimed = claims(self._hooks, self._entry.action, changes)
        done = set()
        for spot in sorted(
            claimed | touches(self._hooks, changes, self._applied.effects + announced)
        ):
            subject, field, _ = spot
            place = subject, field
            if place in done or (subject and not self._stays(subject)):
                continue
            was, now = read(self._before, *place), read(self._after, *place)
            details: dict[str, Any] | None = None
            if spot in claimed:
                is_stale = place in shown and shown[place].before != was
                details = self._overwritten(spot, is_stale) if was != now else None
            elif (subject, field, "") not in claimed and (theirs := self._concurrent.claimed(spot)):
                other = was if was != now else _value_on_device(place, shown, theirs, was)
                details = name_others(theirs) | {"other": other} if other != now else None
            if details is not None:
                done.add(place)
                facts = {"subject": subject, "field": field, "now": now}
                yield ConflictRow(self._entry.id, VALUE, details | facts)

    def outcomes(self, values: list[ConflictRow]) -> Iterator[ConflictRow]:
        """Finds outcomes other than the announced ones, in fields that `values` has not listed."""
        validated, announced = self._applied.validated, self._applied.announced
        game, effects = validated.game, self._applied.effects
        if not (game and validated.is_well_formed) or announced is None or announced == effects:
            return
        listed = [(each.details["subject"], each.details["field"]) for each in values]
        for details in differences(game, self._entry, announced, self._before, self._after):
            subject = details["subject"]
            if (subject, details.get("field")) not in listed:
                fields = {field for who, field, _, _ in announced + effects if who == subject}
                fields -= {"turn", "round"}
                theirs = [self._concurrent.changed((subject, field, "")) for field in fields]
                yield ConflictRow(self._entry.id, OUTCOME, details | name_others(*theirs))

    def gap(self, announced: list[Effect]) -> Iterator[ConflictRow]:
        """Finds the characters whose fields both a gap and something else have changed."""
        subjects, theirs = set(), []
        for subject, field, old, _ in announced:
            if matters(field):
                theirs.append(others := self._concurrent.changed((subject, field, "")))
                if others or read(self._before, subject, field) != old:
                    subjects.add(subject)
        if subjects:
            details = name_others(*theirs) | {"subjects": sorted(subjects)}
            yield ConflictRow(self._entry.id, GAP, details)

    def _stays(self, subject: str) -> bool:
        return is_seated(self._before, subject) and is_seated(self._after, subject)

    def _overwritten(self, spot: Spot, is_stale: bool) -> dict[str, Any] | None:
        """Returns the details of a conflict if this entry has overwritten another's value."""
        subject, field, item = spot
        changed = self._concurrent.changed(spot)
        typed = self._concurrent.claimed((subject, field, "")) if item else {}
        # After a restore `seen` says nothing, but the value that its author started from does.
        if not (changed or typed or (is_stale and not item)):
            return None
        details = name_others(changed, typed) | {"other": read(self._before, subject, field)}
        if 0 < len(changed) <= _MOST_REORDERED:
            details["both"] = self._reordered(subject, field, list(changed.values()))
        return details

    def _reordered(self, subject: str, field: str, others: list[LoggedEntry]) -> Any:
        """Returns the value that the field would have if the others had come after this entry."""
        table = self._after
        for logged in others:
            table = apply_changes(table, logged.entry.action, logged.changes())
        return read(table, subject, field)


def _value_on_device(
    place: tuple[str, str],
    shown: dict[tuple[str, str], _Span],
    theirs: dict[str, LoggedEntry],
    now: Any,
) -> Any:
    """Returns a field's value on the device of an entry that has had no effect on it here."""
    if place in shown:
        return shown[place].after
    last = next(reversed(theirs.values()))
    return next((old for subject, field, old, _ in last.effects if (subject, field) == place), now)


def _missed_subjects(table: Table, changes: list[Change]) -> list[str]:
    """Returns the absent characters that a change of more than bookkeeping was meant for."""
    visible = [change for change in changes if any(map(matters, fields_named(change)))]
    return sorted(absentees(table, changes).intersection(subject for _, subject, *_ in visible))
