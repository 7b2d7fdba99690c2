"""Offers one-click fixes for a conflict. Each logs an ordinary entry, and so can be undone."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from dicetower.db.log import can_undo
from dicetower.game_hooks import hooks_for
from dicetower.merge.conflict_rows import ABSENT, LATE, NAMESAKE, OUTCOME, VALUE
from dicetower.merge.conflict_text import effects_in_conflict, value_of, who
from dicetower.merge.duplicate_names import refuse_renaming
from dicetower.merge.late_entries import initiative_changes
from dicetower.play.actions import find_action, record
from dicetower.play.roll import finish
from shared_rules.dice.die import CARRIED
from shared_rules.engine.entry_text import describe_effects
from shared_rules.engine.play import Play
from shared_rules.engine.result_text import caption
from shared_rules.state.entry import Entry
from shared_rules.state.sheets import SHARED, is_seated, name_of, read

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from dicetower.campaign.campaign import Campaign
    from dicetower.db.log import LoggedEntry
    from dicetower.merge.conflict_rows import ConflictRow
    from shared_rules.state.changes import Change
    from shared_rules.state.sheets import Table

_LONGEST_LABEL = 60


class ConflictFix(NamedTuple):
    """A fix to offer. One that throws a `die` takes the face of a real one as `apply(dice)`."""

    key: str
    label: str
    apply: Callable[..., LoggedEntry]
    die: str = ""


def fixes_for(campaign: Campaign, table: Table, group: list[ConflictRow]) -> list[ConflictFix]:
    first = group[0]
    makers = {VALUE: _value, OUTCOME: _outcome, ABSENT: _absent, NAMESAKE: _duplicates, LATE: _late}
    fixes = list(makers[first.kind](campaign, table, first)) if first.kind in makers else []
    logged = campaign.find(first.entry)
    # Undoing one of several would leave the conflict as it is.
    is_alone = len({each.entry for each in group}) == 1
    may_undo = is_alone and first.kind not in (ABSENT, NAMESAKE, LATE)
    if may_undo and logged and can_undo(logged) and _is_all_shown(logged, first, table):
        label = f"Undo {logged.origin}'s entry"
        fixes.append(ConflictFix("undo", label, partial(campaign.undo, first.entry)))
    return fixes


def _is_all_shown(logged: LoggedEntry, conflict_row: ConflictRow, table: Table) -> bool:
    """Whether the conflict mentions all that undoing the entry would take back."""
    mentioned = effects_in_conflict(logged, logged.effects, conflict_row.details)
    return describe_effects(mentioned, table) == describe_effects(logged.effects, table)


def _value(campaign: Campaign, table: Table, conflict_row: ConflictRow) -> Iterator[ConflictFix]:
    details = conflict_row.details
    subject, field = details["subject"], details["field"]
    offered = [read(table, subject, field)]
    options = [("other", "Use")]
    if "both" in details and offered[0] == details["now"]:  # Later play is no part of that value.
        options.append(("both", "Count both:"))
    for key, verb in options:
        if (value := details[key]) not in offered and (value is not None or field != "name"):
            offered.append(value)
            label = f"{verb} {caption(field)} {value_of(field, value, table)}"
            label = label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 1] + "…"
            yield ConflictFix(key, label, partial(_edit, campaign, ["set", subject, field, value]))


def _outcome(campaign: Campaign, table: Table, conflict_row: ConflictRow) -> Iterator[ConflictFix]:
    edit = partial(_edit, campaign)
    return hooks_for(campaign.game).outcome_fixes(campaign, table, conflict_row.details, edit)


def _absent(campaign: Campaign, table: Table, conflict_row: ConflictRow) -> Iterator[ConflictFix]:
    details = conflict_row.details
    removals = [conflict_row.entry] if details.get("removes") else details["others"][-1:]
    for removal in filter(None, map(campaign.find, removals)):
        if can_undo(removal):
            label = f"Undo the removal of {who(table, details)}"
            yield ConflictFix("back", label, partial(campaign.undo, removal.entry.id))


def _duplicates(
    campaign: Campaign, table: Table, conflict_row: ConflictRow
) -> Iterator[ConflictFix]:
    later = [each for each, _, _ in conflict_row.details["renamed"] if is_seated(table, each)]
    names = [name_of(table, each) for each in later]
    entry = Entry("remove", {}, {"names": names}, [], [["remove", each] for each in later])
    yield ConflictFix("remove", f"Remove {', '.join(names)}", partial(campaign.record, entry))


def _late(campaign: Campaign, table: Table, conflict_row: ConflictRow) -> Iterator[ConflictFix]:
    details, logged = conflict_row.details, campaign.find(conflict_row.entry)
    if details["what"] == "initiative" and logged:
        old = logged.entry
        dice = [[kind, face, marks | CARRIED, *rest] for kind, face, marks, *rest in old.dice]
        order = [[operation, *rest] for operation, *rest in old.changes if operation == "set"]
        changes = initiative_changes(table, order)
        again = Entry(old.action, old.params, old.result, dice, changes)
        yield ConflictFix("start", "Start a fight in that order", partial(campaign.record, again))
    elif details["what"] == "undecided" and read(table, SHARED, "round"):
        yield ConflictFix("end", "End the fight", partial(_end_fight, campaign))


def _end_fight(campaign: Campaign) -> LoggedEntry:
    return record(
        campaign, finish(Play(find_action(campaign, "end-fight"), {}), campaign.table(), None)
    )


def _edit(campaign: Campaign, *changes: Change) -> LoggedEntry:
    (_, subject, *_), *_ = changes
    params = {"who": subject} if subject != SHARED else {}
    logged = record(campaign, Entry("edit", params, {}, [], list(changes)))
    refuse_renaming(campaign, logged.entry.id)
    return logged
