"""Where an arriving entry and one that its author had not seen cannot simply both count."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from dicetower.merge.apply_changes import absentees, apply_changes, fields_named, matters
from dicetower.merge.concurrent_entries import ENDINGS, claims, newest, touches
from dicetower.merge.conflict_rows import ABSENT, GAP, VALUE, ConflictRow
from shared_rules.state.changes import effects_between
from shared_rules.state.sheets import is_seated, read

if TYPE_CHECKING:
    from collections.abc import Iterator

    from dicetower.db.log import LoggedEntry
    from dicetower.merge.concurrent_entries import ConcurrentEntries, Spot
    from shared_rules.state.changes import Change, Effect
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Table

_MOST_REORDERED = 20


class Collision:
    """An entry between the table that it met and the one that it leaves."""

    def __init__(
        self,
        entry: Entry,
        changes: list[Change],
        tables: tuple[Table, Table],
        concurrent: ConcurrentEntries,
    ) -> None:
        self._entry = entry
        self._changes = changes
        self._before, self._after = tables
        self._concurrent = concurrent

    def values(self, announced: list[Effect]) -> Iterator[ConflictRow]:
        """One for each field where either side set a value and the other changed it."""
        shown = {(effect[0], effect[1]): effect for effect in announced}
        claimed = claims(self._entry.action, self._changes)
        effects = effects_between(self._before, self._after)
        if self._entry.action in ENDINGS:
            shown = {}  # What it announced may have been left to an earlier ending.
        done = set()
        for spot in sorted(claimed | touches(self._changes, [*effects, *shown.values()])):
            place = subject, field = spot[:2]
            if place in done or (subject and not self._stays(subject)):
                continue
            was, now = read(self._before, *place), read(self._after, *place)
            details: dict[str, Any] | None = None
            if spot in claimed:
                is_stale = place in shown and shown[place][2] != was
                details = self._overwritten(spot, is_stale) if was != now else None
            elif (subject, field, "") not in claimed and (theirs := self._concurrent.claimed(spot)):
                other = was if was != now else _swallowed(place, shown, theirs, was)
                details = newest(theirs) | {"other": other} if other != now else None
            if details is not None:
                done.add(place)
                facts = {"subject": subject, "field": field, "now": now}
                yield ConflictRow(self._entry.id, VALUE, details | facts)

    def _stays(self, subject: str) -> bool:
        return is_seated(self._before, subject) and is_seated(self._after, subject)

    def _overwritten(self, spot: Spot, is_stale: bool) -> dict[str, Any] | None:
        subject, field, item = spot
        changed = self._concurrent.changed(spot)
        typed = self._concurrent.claimed((subject, field, "")) if item else {}
        # After a restore `seen` says nothing, but the value that its author started from does.
        if not (changed or typed or (is_stale and not item)):
            return None
        details = newest(changed, typed) | {"other": read(self._before, subject, field)}
        if 0 < len(changed) <= _MOST_REORDERED:
            details["both"] = self._reordered(subject, field, list(changed.values()))
        return details

    def _reordered(self, subject: str, field: str, others: list[LoggedEntry]) -> Any:
        """The value if the others had come after this entry."""
        table = self._after
        for logged in others:
            table = apply_changes(table, logged.entry.action, logged.changes())
        return read(table, subject, field)

    def removals(self) -> Iterator[ConflictRow]:
        """Changes to someone who has gone, and the going of someone whom others have changed."""
        entry, concurrent = self._entry, self._concurrent
        for subject in lost_on(self._before, entry.action, self._changes):
            details = newest(concurrent.changed((subject, "name", "")))
            names = [
                effect[2]
                for logged in concurrent.changed((subject, "name", "")).values()
                for effect in logged.effects
                if effect[:2] == [subject, "name"]
            ]
            details |= {"subject": subject, "name": names[-1] if names else None}
            yield ConflictRow(entry.id, ABSENT, details)
        for subject in self._before:
            theirs = concurrent.changed((subject, "", ""))
            if theirs and is_seated(self._before, subject) and not is_seated(self._after, subject):
                details = {"subject": subject, "name": self._before[subject]["name"]}
                yield ConflictRow(entry.id, ABSENT, newest(theirs) | details | {"removes": True})

    def gap(self, announced: list[Effect]) -> Iterator[ConflictRow]:
        told = [effect for effect in announced if matters(effect[1])]
        theirs = [self._concurrent.changed((effect[0], effect[1], "")) for effect in told]
        moved = [
            effect[0]
            for effect, others in zip(told, theirs, strict=True)
            if others or read(self._before, effect[0], effect[1]) != effect[2]
        ]
        if moved:
            yield ConflictRow(
                self._entry.id, GAP, newest(*theirs) | {"subjects": sorted(set(moved))}
            )


def _swallowed(
    place: tuple[str, str], shown: dict[Any, Effect], theirs: dict[str, LoggedEntry], now: Any
) -> Any:
    """For an entry that the other's value has left nothing to do: the value on its own device."""
    if place in shown:
        return shown[place][3]
    last = next(reversed(theirs.values()))
    return next((effect[2] for effect in last.effects if tuple(effect[:2]) == place), now)


def lost_on(table: Table, action: str, changes: list[Change]) -> list[str]:
    """Those who are not there to take a change that would have mattered."""
    if action in ENDINGS:
        return []
    gone = absentees(table, changes)
    told = [change[1] for change in changes if any(map(matters, fields_named(change)))]
    return sorted(gone.intersection(told))
