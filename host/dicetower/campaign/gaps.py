"""Logs a gap: the net effect of entries that a handheld gave up for room before it synced.

Some of them may be here all the same, from a sync that was cut off or from a copy of that handheld.
What those did is taken off, so that nothing counts twice.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from dicetower.db import handheld_notices
from dicetower.merge.net_effects import changes_for, shift_starts, subtract
from shared_rules.protocol.packing import pack
from shared_rules.state.entry import DEVICE_LENGTH, RUN_LENGTH, Entry
from shared_rules.state.sheets import read

if TYPE_CHECKING:
    from dicetower.campaign.campaign import Campaign
    from dicetower.db.log import LoggedEntry
    from shared_rules.state.changes import Change, Effect

_RUN = DEVICE_LENGTH + RUN_LENGTH


class Gap(NamedTuple):
    """The net effect of entries that a handheld has given up.

    `runs` has the first and last count that it covers, by the prefix of those entries' ids.
    """

    entries: int
    last: str
    runs: dict[str, tuple[int, int]]
    effects: list[Effect]
    seen: int

    def covers(self, entry_id: str) -> bool:
        run, count = _split(entry_id)
        return run in self.runs and self.runs[run][0] <= count <= self.runs[run][1]


def _split(entry_id: str) -> tuple[str, int]:
    count = entry_id[_RUN:]
    return entry_id[:_RUN], int(count) if count.isdecimal() and len(count) < 16 else -1


def has_counted(campaign: Campaign, entry_id: str) -> bool:
    """Whether a gap stands for that entry, which had not arrived before it."""
    query = "SELECT 1 FROM folded WHERE run = ? AND ? BETWEEN first AND last AND campaign = ?"
    if not campaign.database.sql.execute(query, (*_split(entry_id), campaign.id)).fetchone():
        return False
    logged = campaign.find(entry_id)
    return logged is None or _only_history(logged)


def is_undone(campaign: Campaign, entry_id: str) -> bool:
    """Whether an entry that a gap has counted is undone. An undo with no effects is ignored."""
    done = [x for x in campaign.undos_and_redos(entry_id) if x.shown_effects() or _only_history(x)]
    return bool(done and done[-1].entry.undoes())


def _only_history(logged: LoggedEntry) -> bool:
    return logged.instead == [] and logged.announced is None


def log_gap(campaign: Campaign, gap: Gap, origin: str, whole: dict[str, list[Effect]]) -> bool:
    """Logs the part of a gap that has not been counted yet, and returns whether there was any.

    `whole` has the effects that the gap's undos had on the handheld, which the log may not know.
    """
    early = _early_undos(campaign, gap)
    inside = {each.entry.id for each in early if gap.covers(each.entry.id)}
    counted = [each for each in _already_counted(campaign, gap) if each.entry.id not in inside]
    count = gap.entries - min(sum(map(_entry_count, counted)), _count_known_ids(campaign, gap))
    ends = [run + str(number) for run, span in gap.runs.items() for number in span]
    if count <= 0 and all(campaign.body_of(each) or has_counted(campaign, each) for each in ends):
        return False
    effects = subtract(gap.effects, _counted_effects(campaign, gap, origin, counted, whole))
    changes = carried_over(campaign, _with_undos(campaign, effects, early, inside))
    entry = _entry_for(campaign, gap, max(1, count), changes)
    campaign.append(entry.pack(), origin, effects)
    _mark_folded(campaign, gap, entry.id)
    campaign.database.sql.executemany(  # The gap has counted these, so they are only history.
        "UPDATE entries SET announced = NULL, instead = ? WHERE id = ?",
        [(pack([]), each) for each in inside],
    )
    return True


def log_as_history(campaign: Campaign, gap: Gap, origin: str) -> None:
    """Logs, with no effects, a gap that a repair lost but whose effects the sheets kept."""
    if not campaign.body_of(gap.last + "g"):
        entry = _entry_for(campaign, gap, gap.entries, [])
        campaign.append(entry.pack(), origin, [], [])
        _mark_folded(campaign, gap, entry.id)


def _entry_for(campaign: Campaign, gap: Gap, count: int, changes: list[Change]) -> Entry:
    runs = [[run, *span] for run, span in gap.runs.items()]  # In case `folded` is damaged.
    entry = Entry("gap", {}, {"count": count, "runs": runs}, [], changes)
    entry.id, entry.campaign, entry.seen = gap.last + "g", campaign.id, gap.seen
    while campaign.body_of(entry.id):
        entry.id += "g"
    return entry


def _mark_folded(campaign: Campaign, gap: Gap, entry_id: str) -> None:
    campaign.database.sql.executemany(
        "INSERT OR REPLACE INTO folded VALUES (?, ?, ?, ?, ?)",
        [(campaign.id, run, *span, entry_id) for run, span in gap.runs.items()],
    )


def carried_over(campaign: Campaign, effects: list[Effect]) -> list[Change]:
    """Returns changes that do to the campaign's table what the effects did to a handheld's.

    Clearing a number would cover a redo that adds to it, so if one can come, it goes to 0 instead.
    """
    table = campaign.table()
    changes = changes_for(effects, table)
    for at, change in enumerate(changes):
        match change:
            case ["set", subject, field, None] if type(now := read(table, subject, field)) is int:
                if _undone_addition(campaign, subject, field):
                    changes[at] = ["add", subject, field, -now, None, None]
    return changes


def _undone_addition(campaign: Campaign, subject: str, field: str) -> bool:
    query = "SELECT id FROM entries WHERE campaign = ? AND undone"
    undone = (campaign.find(x) for (x,) in campaign.database.sql.execute(query, (campaign.id,)))
    for logged in filter(None, undone):
        for change in logged.changes():
            match change:
                case ["add", who, name, *_] if (who, name) == (subject, field):
                    return True
    return False


def _counted_effects(
    campaign: Campaign,
    gap: Gap,
    origin: str,
    counted: list[LoggedEntry],
    whole: dict[str, list[Effect]],
) -> list[Effect]:
    """Returns the part of the gap's effects that came from entries which have been counted."""
    fields, had = {(subject, field) for subject, field, _, _ in gap.effects}, []
    for logged in counted:
        shown = whole.get(logged.entry.id, logged.shown_effects())
        if logged.entry.action == "gap" and not _includes(campaign, gap, logged):
            # What the two have in common cannot be told from the rest, where both touch a field.
            handheld_notices.keep(
                campaign.database, origin, handheld_notices.GAPS_OVERLAP, gap.last.encode()
            )
            # Most of a repair's gap is others' entries, so none of it is taken off.
            is_repair = logged.entry.params.get("repair")
            shown = [] if is_repair else _in_fields(shown, fields)
        had += shown
    return had


def _in_fields(effects: list[Effect], fields: set[tuple[str, str]]) -> list[Effect]:
    return [[who, field, *span] for who, field, *span in effects if (who, field) in fields]


def _entry_count(logged: LoggedEntry) -> int:
    count = logged.entry.result.get("count") if logged.entry.action == "gap" else 1
    return count if type(count) is int else 1


def _count_known_ids(campaign: Campaign, gap: Gap) -> int:
    """Counts the gap's ids that are already in the log or covered by earlier gaps."""
    known, sql = 0, campaign.database.sql
    for run, (first, last) in gap.runs.items():
        query = "SELECT first, last FROM folded WHERE run = ? AND campaign = ?"
        spans = sql.execute(query, (run, campaign.id)).fetchall()
        query = "SELECT id FROM entries WHERE id > ? AND id < ? AND +campaign = ?"
        rows = sql.execute(query, (run, run + ":", campaign.id))
        reached = first - 1
        for start, end in sorted(spans + [(_split(each)[1],) * 2 for (each,) in rows]):
            known += max(0, min(end, last) - max(start - 1, reached))
            reached = max(reached, end)
    return known


def _already_counted(campaign: Campaign, gap: Gap) -> list[LoggedEntry]:
    sql, ids = campaign.database.sql, set()
    for run, (first, last) in gap.runs.items():
        query = "SELECT id FROM entries WHERE id > ? AND id < ?"
        ids |= {each for (each,) in sql.execute(query, (run, run + ":")) if gap.covers(each)}
        query = "SELECT gap FROM folded WHERE run = ? AND last >= ? AND first <= ? AND campaign = ?"
        ids |= {each for (each,) in sql.execute(query, (run, first, last, campaign.id))}
    found = [logged for each in ids if (logged := campaign.find(each))]
    return sorted(logged for logged in found if not _only_history(logged))


def _includes(campaign: Campaign, gap: Gap, other: LoggedEntry) -> bool:
    query = "SELECT run, first, last FROM folded WHERE gap = ?"
    spans = campaign.database.sql.execute(query, (other.entry.id,)).fetchall()
    return all(gap.covers(run + str(count)) for run, *span in spans for count in span)


def brings(campaign: Campaign, gap: Gap, entry_id: str) -> bool:
    """Whether this gap is the first that the log hears of that entry."""
    return gap.covers(entry_id) and not (campaign.find(entry_id) or has_counted(campaign, entry_id))


def _early_undos(campaign: Campaign, gap: Gap) -> list[LoggedEntry]:
    """Returns the undos and redos that arrived before their target in this gap, to no effect."""
    query = "SELECT id, undoes FROM entries WHERE undoes > ? AND undoes < ?"
    rows = [
        row for run in gap.runs for row in campaign.database.sql.execute(query, (run, run + ":"))
    ]
    found = (campaign.find(undo) for undo, target in rows if brings(campaign, gap, target))
    return sorted(logged for logged in found if logged)


def _with_undos(
    campaign: Campaign, effects: list[Effect], early: list[LoggedEntry], inside: set[str]
) -> list[Effect]:
    """Adds the effects of the early undos that are not `inside` the gap, once for each target."""
    undone = {
        each.entry.target(): bool(each.entry.undoes())
        for each in early
        if each.entry.id in inside and each.shown_effects()
    }
    backwards = [[subject, field, now, was] for subject, field, was, now in effects]
    for logged in sorted(early, key=lambda each: not each.shown_effects()):
        target, is_undo = logged.entry.target(), bool(logged.entry.undoes())
        if logged.entry.id in inside or undone.get(target, False) == is_undo:
            continue
        if logged.shown_effects():
            undone[target] = is_undo
            backwards = shift_starts(backwards, logged.shown_effects())
        else:
            record = pack([logged.body, None])
            handheld_notices.keep(
                campaign.database, logged.origin, handheld_notices.UNDO_IN_GAP, record
            )
    return [[subject, field, was, now] for subject, field, now, was in backwards]
