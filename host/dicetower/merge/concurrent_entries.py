"""Indexes the logged entries that the author of an incoming entry had not seen."""

from __future__ import annotations

from collections import defaultdict
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from dicetower.game_hooks import hooks_for
from dicetower.merge.apply_changes import is_assumed_score, matters
from shared_rules.state.entry import DEVICE_LENGTH
from shared_rules.state.sheets import SHARED

if TYPE_CHECKING:
    from collections.abc import Iterable

    from dicetower.db.log import Log, LoggedEntry
    from dicetower.game_hooks import GameHooks, Spot
    from shared_rules.state.changes import Change, Effect
    from shared_rules.state.entry import Entry

STARTS_A_FIGHT = ["set", SHARED, "round", 1]
_MOST_NAMED = 3


class Clock(NamedTuple):
    """Counts how far play has gone since a device last synced.

    `periods` has a count for each of the game's periods. Ending one resets all the later counts.
    """

    periods: tuple[int, ...]
    fights: int = 0
    time_steps: int = 0

    def after(self, hooks: GameHooks, action: str, changes: list[Change]) -> Clock:
        for at, (ending, field) in enumerate(hooks.periods.items()):
            if action == ending and _sets_shared(changes, field):
                count, *shorter = self.periods[at:]
                return Clock((*self.periods[:at], count + 1, *[0] * len(shorter)))
        return self._replace(fights=self.fights + (STARTS_A_FIGHT in changes))

    def is_in_a_later_fight(self, other: Clock) -> bool:
        return (self.periods, self.fights) > (other.periods, other.fights)


def is_ending(hooks: GameHooks, action: str) -> bool:
    return action in ("end-turn", "end-fight", *hooks.endings)


def _sets_shared(changes: list[Change], field: str) -> bool:
    for change in changes:
        match change:
            case ["set", "", name, *_] if name == field:
                return True
    return False


def claims(hooks: GameHooks, action: str, changes: list[Change]) -> set[Spot]:
    """Returns the places where the changes overwrite a value, and so do not add up with others."""
    found = {spot for change in changes if (spot := hooks.overwrites(action, change))}
    if action in ("gap", "undo", "redo") or is_ending(hooks, action):
        return found
    for change in changes:
        match change:
            case ["set", str(subject), str(field), _] if matters(field):
                if action == "edit" or not is_assumed_score(field):
                    found.add((subject, field, ""))
            case ["tally", str(subject), str(field), str(item), *_] if action == "recharge":
                found.add((subject, field, item))
    return found


def touches(hooks: GameHooks, changes: list[Change], effects: Iterable[Effect]) -> set[Spot]:
    """Returns the places that an entry has changed."""
    found = {(subject, field, "") for subject, field, _, _ in effects}
    for change in changes:
        match change:
            case ["tally", str(subject), str(field), str(item), *_]:
                if (subject, field, "") in found:
                    found.add((subject, field, item))
        if spot := hooks.also_affects(change):
            found.add(spot)
    return found


class ConcurrentEntries:
    """What one device had not seen. It is cached, so a long sync reads each entry only once."""

    def __init__(self, hooks: GameHooks, device: str, seen: int) -> None:
        self.hooks = hooks
        self.device = device
        self.seen = seen
        self._start = Clock((0,) * len(hooks.periods))
        self.author = self._start  # By the device's own entries, as it made them.
        self.table = self._start  # By everyone's, as they were applied.
        self.own_gains: dict[tuple[str, str], list[Any]] = defaultdict(list)
        self.own_subjects: set[str] = set()
        self.read_to = seen
        self.hash: bytes | None = None
        self._others: dict[str, set[Spot]] = {}
        self._changed: dict[Spot, dict[str, LoggedEntry]] = defaultdict(dict)
        self._claimed: dict[Spot, dict[str, LoggedEntry]] = defaultdict(dict)
        self._milestones: dict[str, LoggedEntry] = {}

    def __bool__(self) -> bool:
        return bool(self._others)

    def changed(self, spot: Spot) -> dict[str, LoggedEntry]:
        """Returns the other devices' standing entries that changed a place, oldest first."""
        return self._changed.get(spot, {})

    def claimed(self, spot: Spot) -> dict[str, LoggedEntry]:
        """Returns the other devices' standing entries that overwrote a place, oldest first."""
        return self._claimed.get(spot, {})

    def last_milestone(self, action: str) -> Entry | None:
        """Returns the others' newest entry with that action, or their newest ending or fight."""
        theirs = [each.entry for each in self._milestones.values() if each.entry.id in self._others]
        alike = [entry for entry in theirs if entry.action == action]
        return next(reversed(alike or theirs), None)

    def read(self, logged: LoggedEntry) -> None:
        entry = logged.entry
        is_own = entry.id.startswith(self.device)
        if is_own:
            self._note_gains(logged.effects)
        if logged.undone:
            return
        moves_on = entry.action in self.hooks.periods or self._is_time_step(entry)
        if moves_on or STARTS_A_FIGHT in entry.changes:
            self._milestones[entry.id] = logged
            self._advance(logged)
        if not is_own:
            self._index(logged)

    def ignore(self, entry_id: str) -> None:
        """Drops an entry from the index. An unseen undo and its unseen target cancel out."""
        for spot in self._others.pop(entry_id, ()):
            self._changed[spot].pop(entry_id, None)
            self._claimed[spot].pop(entry_id, None)

    def _index(self, logged: LoggedEntry) -> None:
        entry = logged.entry
        changes = logged.changes()
        claimed = claims(self.hooks, entry.action, changes)
        changed = touches(self.hooks, changes, logged.effects)
        if not is_ending(self.hooks, entry.action):
            changed |= {(subject, "", "") for subject, field, _ in changed if matters(field)}
        self._others[entry.id] = claimed | changed
        for spot in changed:
            self._changed[spot][entry.id] = logged
        for spot in claimed:
            self._claimed[spot][entry.id] = logged

    def forget(self, entry_id: str) -> None:
        """Drops an entry that has been undone since it was read, and resets the clocks to match."""
        self.ignore(entry_id)
        if self._milestones.pop(entry_id, None):
            self.author = self.table = self._start
            for logged in self._milestones.values():
                self._advance(logged)

    def _advance(self, logged: LoggedEntry) -> None:
        entry = logged.entry
        is_step = self._is_time_step(entry)
        if entry.id.startswith(self.device):
            author = self.author.after(self.hooks, entry.action, entry.changes)
            steps = author.time_steps + is_step
            self.author = author._replace(time_steps=steps)
        else:
            steps = self.table.time_steps + (is_step and logged.instead is None)
        table = self.table.after(self.hooks, entry.action, logged.changes())
        self.table = table._replace(time_steps=max(table.time_steps, steps))

    def _is_time_step(self, entry: Entry) -> bool:
        return entry.action == self.hooks.time_step

    def _note_gains(self, effects: list[Effect]) -> None:
        for subject, field, before, after in effects:
            self.own_subjects.add(subject)
            if isinstance(before or [], list) and isinstance(after or [], list):
                gains = self.own_gains[subject, field]
                gains += _less(after or [], before or [])
                gains[:] = _less(gains, _less(before or [], after or []))


def _less(items: list[Any], taken: list[Any]) -> list[Any]:
    left = list(items)
    for item in taken:
        if item in left:
            left.remove(item)
    return left


def find_concurrent(
    campaign: Log, entry: Entry, *, from_handheld: bool
) -> ConcurrentEntries | None:
    """Indexes what the entry's author had not seen. Returns None if it was made on this table."""
    position, device = campaign.position(), entry.id[:DEVICE_LENGTH]
    if entry.seen == position and not from_handheld:
        return None
    seen = max(0, min(entry.seen, position))  # A restored log may be shorter than what it saw.
    concurrent = campaign.concurrent_cache.get(device)
    # The hash differs if what was read has been rolled back since. A redo brings back what was
    # passed over. Either way it is read afresh.
    if (
        concurrent is None
        or (concurrent.seen, concurrent.hash) != (seen, campaign.hash_at(concurrent.read_to))
        or any(logged.entry.redoes() for logged in campaign.log(concurrent.read_to))
    ):
        concurrent = ConcurrentEntries(hooks_for(campaign.game), device, seen)
        campaign.concurrent_cache[device] = concurrent
    for logged in campaign.log(concurrent.read_to):
        target = campaign.find(named) if (named := logged.entry.target()) else None
        if target is not None and target.undone:
            concurrent.forget(target.entry.id)
        concurrent.read(logged)
        if target is not None and target.position > seen:
            concurrent.ignore(logged.entry.id)
    concurrent.read_to, concurrent.hash = position, campaign.hash_at(position)
    return concurrent


def name_others(*groups: dict[str, LoggedEntry]) -> dict[str, Any]:
    """Returns the details that name the other side of a conflict: its last few entries."""
    last = {
        logged.position: logged.entry.id
        for group in groups
        for logged in islice(reversed(group.values()), _MOST_NAMED + 1)
    }
    others = [last[position] for position in sorted(last)]
    return {"others": others[-_MOST_NAMED:], "earlier": len(others) > _MOST_NAMED}
