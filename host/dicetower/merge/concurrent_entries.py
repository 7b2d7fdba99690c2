"""What the log holds that the author of an arriving entry had not seen."""

from __future__ import annotations

from collections import defaultdict
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from dicetower.merge.apply_changes import fills_a_blank, matters
from dicetower.merge.conflict_rows import ODD
from shared_rules.state.entry import DEVICE_LENGTH
from shared_rules.state.sheets import SHARED

if TYPE_CHECKING:
    from collections.abc import Iterable

    from dicetower.db.log import Log, LoggedEntry
    from shared_rules.state.changes import Change, Effect
    from shared_rules.state.entry import Entry

# A subject, a field, and the name of an item in that field. An empty part stands for the whole.
Spot = tuple[str, str, str]

ENDINGS = ("end-turn", "end-fight", "end-scene", "end-episode", "start-season", "hour-passes")
STARTS_A_FIGHT = ["set", SHARED, "round", 1]
_NO_CLAIMS = ("gap", "undo", "redo", *ENDINGS)
_REFILLS = ("rest", "restore", "repair")
_TYPED = ("scene", "episode", "revealed")  # The rules keep these, but people type them too.
_MOST_NAMED = 3


class Clock(NamedTuple):
    """How far play has gone since `seen`. Each of the first three starts the later ones afresh."""

    episodes: int = 0
    scenes: int = 0
    fights: int = 0
    hours: int = 0

    def after(self, action: str, changes: list[Change]) -> Clock:
        shared = [change[2] for change in changes if change[:2] == ["set", SHARED] and change[2:]]
        if action == "end-episode" and "episode" in shared:
            return Clock(self.episodes + 1)
        if action == "end-scene" and "scene" in shared:
            return Clock(self.episodes, self.scenes + 1)
        return self._replace(fights=self.fights + (STARTS_A_FIGHT in changes))


def claims(action: str, changes: list[Change]) -> set[Spot]:
    """Where the changes say what a value is to be, whatever it was, and so do not add up."""
    found = set()
    for change in changes:
        match action, change:
            case "edit", ["set", str(subject), str(field), _]:
                if matters(field) or field in _TYPED:
                    found.add((subject, field, ""))
            case "recharge", ["tally", str(subject), str(field), str(item), *_]:
                found.add((subject, field, item))
            case "hour-passes", ["put", str(subject), "conditions", _]:
                found.add((subject, "conditions", ""))
            case _, ["add" | "take", str(subject), str(field), *_] if action in _REFILLS:
                if field != "pounds":
                    found.add((subject, field, ""))
            case _, ["set", str(subject), str(field), _] if action not in _NO_CLAIMS:
                if matters(field) and not fills_a_blank(change):
                    found.add((subject, field, ""))
    return found


def touches(changes: list[Change], effects: Iterable[Effect]) -> set[Spot]:
    found = {(effect[0], effect[1], "") for effect in effects}
    for change in changes:
        match change:
            case ["tally", str(subject), str(field), str(item), *_] if (
                subject,
                field,
                "",
            ) in found:
                found.add((subject, field, item))
            case ["set", str(subject), "tended", True]:
                found.add((subject, "conditions", ""))  # It decides whether an hour kills.
    return found


class ConcurrentEntries:
    """One device's blind spot. It reads each entry once, however many that device brings."""

    def __init__(self, device: str, seen: int) -> None:
        self.device = device
        self.seen = seen
        self.author = Clock()  # By the device's own entries, as it made them.
        self.table = Clock()  # By everyone's, as they were applied.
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
        """The other devices' standing entries that changed it, oldest first."""
        return self._changed.get(spot, {})

    def claimed(self, spot: Spot) -> dict[str, LoggedEntry]:
        return self._claimed.get(spot, {})

    def milestone(self, action: str) -> list[str]:
        """The id of the others' newest entry of that kind, or else of any ending or fight."""
        theirs = [each.entry for each in self._milestones.values() if each.entry.id in self._others]
        alike = [entry for entry in theirs if entry.action == action]
        return [entry.id for entry in (alike or theirs)[-1:]]

    def read(self, logged: LoggedEntry) -> None:
        entry = logged.entry
        is_own = entry.id.startswith(self.device)
        if is_own:
            self._note_gains(logged.effects)
        if logged.undone:
            return
        moves_on = entry.action in ("end-scene", "end-episode", "hour-passes")
        if moves_on or STARTS_A_FIGHT in entry.changes:
            self._milestones[entry.id] = logged
            self._advance(logged)
        if not is_own:
            self._index(logged)

    def ignore(self, entry_id: str) -> None:
        """An undo and the entry that it takes back are nothing to cross, if neither was seen."""
        for spot in self._others.pop(entry_id, ()):
            self._changed[spot].pop(entry_id, None)
            self._claimed[spot].pop(entry_id, None)

    def _index(self, logged: LoggedEntry) -> None:
        entry = logged.entry
        claimed = claims(entry.action, logged.changes())
        changed = touches(logged.changes(), logged.effects)
        if entry.action not in ENDINGS:
            changed |= {(subject, "", "") for subject, field, _ in changed if matters(field)}
        self._others[entry.id] = claimed | changed
        for spot in changed:
            self._changed[spot][entry.id] = logged
        for spot in claimed:
            self._claimed[spot][entry.id] = logged

    def forget(self, entry_id: str) -> None:
        """For an entry that has been undone since it was read."""
        self.ignore(entry_id)
        if self._milestones.pop(entry_id, None):
            self.author = self.table = Clock()
            for logged in self._milestones.values():
                self._advance(logged)

    def _advance(self, logged: LoggedEntry) -> None:
        entry = logged.entry
        is_own, hour = entry.id.startswith(self.device), entry.action == "hour-passes"
        if is_own:
            self.author = self.author.after(entry.action, entry.changes)
            self.author = self.author._replace(hours=self.author.hours + hour)
        self.table = self.table.after(entry.action, logged.changes())
        hours = (
            self.author.hours if is_own else self.table.hours + (hour and logged.instead is None)
        )
        self.table = self.table._replace(hours=max(self.table.hours, hours))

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


def concurrent_with(campaign: Log, entry: Entry) -> ConcurrentEntries:
    position, device = campaign.position(), entry.id[:DEVICE_LENGTH]
    seen = max(0, min(entry.seen, position))  # A restored log may be shorter than what it saw.
    concurrent = campaign.concurrent_cache.get(device)
    # The hash differs if what was read has been rolled back since. A redo brings back what was
    # passed over. Either way it is read afresh.
    if (
        concurrent is None
        or (concurrent.seen, concurrent.hash) != (seen, campaign.hash_at(concurrent.read_to))
        or any(logged.entry.redoes() for logged in campaign.log(concurrent.read_to))
    ):
        concurrent = campaign.concurrent_cache[device] = ConcurrentEntries(device, seen)
    for logged in campaign.log(concurrent.read_to):
        target = campaign.find(named) if (named := logged.entry.target()) else None
        with suppress(*ODD):
            if target is not None and target.undone:
                concurrent.forget(target.entry.id)
            concurrent.read(logged)
        if target is not None and target.position > seen:
            concurrent.ignore(logged.entry.id)
    concurrent.read_to, concurrent.hash = position, campaign.hash_at(position)
    return concurrent


def newest(*groups: dict[str, LoggedEntry]) -> dict[str, Any]:
    """The details that name the other side of a conflict: its last few entries."""
    last = {
        logged.position: logged.entry.id
        for group in groups
        for logged in islice(reversed(group.values()), _MOST_NAMED + 1)
    }
    others = [last[position] for position in sorted(last)]
    return {"others": others[-_MOST_NAMED:], "earlier": len(others) > _MOST_NAMED}
