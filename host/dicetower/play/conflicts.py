"""Lists and settles the conflicts that arise when devices have played apart."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from dicetower.campaign.entry_json import Reporter
from dicetower.merge import conflict_rows
from dicetower.merge.conflict_rows import ABSENT, NAMESAKE, OUTCOME, SETTLED, VALUE
from dicetower.merge.conflict_text import effects_in_conflict, headline, is_readable, value_of, who
from dicetower.play.conflict_fixes import fixes_for
from shared_rules.engine.definitions import load_game
from shared_rules.engine.entry_text import describe_effects
from shared_rules.engine.result_text import caption
from shared_rules.errors import Refusal
from shared_rules.state.entry import DEVICE_LENGTH
from shared_rules.state.sheets import SHARED, is_seated, name_of, read

if TYPE_CHECKING:
    from dicetower.campaign.campaign import Campaign
    from dicetower.db.log import LoggedEntry
    from dicetower.merge.conflict_rows import ConflictRow
    from dicetower.play.conflict_fixes import ConflictFix
    from shared_rules.state.sheets import Table

# The rest of the outcomes each ask for something of their own, such as a roll.
_GROUPED_OUTCOMES = ("down_already", "overspent", "amount")


class Conflict(NamedTuple):
    """A conflict in words. `sides` says what each device did, and `now` what stands."""

    id: int
    kind: str
    entry: str
    title: str
    sides: list[str]
    now: str
    cures: list[ConflictFix]

    @property
    def text(self) -> str:
        return " ".join([self.title, *(f"{line}." for line in (*self.sides, self.now) if line)])

    def as_json(self) -> dict[str, Any]:
        fixes = [{"key": fix.key, "label": fix.label, "die": fix.die} for fix in self.cures]
        return self._asdict() | {"text": self.text, "cures": fixes}


def open_conflicts(campaign: Campaign) -> list[Conflict]:
    """Lists the unsettled conflicts, oldest first."""
    with campaign.database.reading():
        table = campaign.table()
        return [_describe(campaign, table, group) for group in _groups(campaign, table).values()]


def settle(
    campaign: Campaign, conflict_id: int, fix_key: str | None = None, dice: str | None = None
) -> None:
    """Takes a conflict off the list, after applying one of its fixes if one is named.

    `dice` is the face of a real die, for a fix that throws one.
    """
    with campaign.database.writing():
        table = campaign.table()
        group = _groups(campaign, table).get(conflict_id)
        if group is None:
            raise Refusal(f"{campaign.name} has no open conflict numbered {conflict_id}")
        if fix_key is not None:
            fixes = {fix.key: fix for fix in _describe(campaign, table, group).cures}
            if fix_key not in fixes:
                raise Refusal(f"that cure is not on offer for conflict {conflict_id} any more")
            fix = fixes[fix_key]
            if dice is not None and not fix.die:
                raise Refusal(f"{fix.label} throws no dice")
            done = {"cure": (fix.apply(dice) if fix.die else fix.apply()).entry.id}
            group = [each._replace(details=each.details | done) for each in group]
        for each in group:
            conflict_rows.update(campaign, each._replace(settled=SETTLED))


def settle_all(campaign: Campaign, upto: int = 2**63) -> int:
    """Settles the conflicts with numbers up to `upto`, and returns how many there were."""
    with campaign.database.writing():
        found = _groups(campaign, campaign.table())
        groups = [group for number, group in found.items() if number <= upto]
        for group in groups:
            for each in group:
                conflict_rows.update(campaign, each._replace(settled=SETTLED))
        return len(groups)


def _groups(campaign: Campaign, table: Table) -> dict[int, list[ConflictRow]]:
    """Groups like rows under the first's id, so fifty hits on a typed value are one conflict."""
    groups: dict[Any, list[ConflictRow]] = {}
    undone: dict[str, bool] = {}
    for conflict_row in conflict_rows.unsettled(campaign):
        key: Any = conflict_row.id
        if is_readable(conflict_row, campaign.game):
            details = conflict_row.details
            for other in details.get("others", ()):
                if other not in undone:
                    undone[other] = bool((logged := campaign.find(other)) and logged.undone)
            if _is_obsolete(conflict_row, table, undone):
                continue
            if conflict_row.kind in (VALUE, ABSENT) or details.get("what") in _GROUPED_OUTCOMES:
                about = [details.get(name) for name in ("subject", "field", "what")]
                key = (conflict_row.kind, conflict_row.entry[:DEVICE_LENGTH], *about)
        groups.setdefault(key, []).append(conflict_row)
    return {group[0].id: group for group in groups.values()}


def _is_obsolete(conflict_row: ConflictRow, table: Table, undone: dict[str, bool]) -> bool:
    """Whether later play or an undo has left nothing to decide."""
    details = conflict_row.details
    if conflict_row.kind == NAMESAKE:
        return all(read(table, each, "name") != name for each, _, name in details["renamed"])
    if conflict_row.kind == ABSENT and is_seated(table, details["subject"]):
        return True
    subject = details.get("subject", SHARED)
    if (
        conflict_row.kind in (VALUE, OUTCOME)
        and subject != SHARED
        and not is_seated(table, subject)
    ):
        return True
    others = details.get("others") if not details.get("earlier") else None
    is_collision = conflict_row.kind == VALUE or details.get("removes")
    return bool(is_collision and others and all(undone[other] for other in others))


def _describe(campaign: Campaign, table: Table, group: list[ConflictRow]) -> Conflict:
    first = group[0]
    head = first.id, first.kind, first.entry
    if not is_readable(first, campaign.game):
        return Conflict(*head, "A conflict that this dicetower cannot read: update it.", [], "", [])
    text = headline(first, campaign.game, table)
    words = text, _sides(campaign, table, group), _now(campaign, table, first)
    return Conflict(*head, *words, fixes_for(campaign, table, group))


def _sides(campaign: Campaign, table: Table, group: list[ConflictRow]) -> list[str]:
    first, reporter = group[0], Reporter(campaign)
    ids = [*first.details.get("others", ()), first.entry]
    entries = sorted(filter(None, map(campaign.find, ids)), key=lambda logged: logged.position)
    lines = [
        f"{each.origin}: {_describe_side(reporter, table, each, first.details)}" for each in entries
    ]
    if first.details.get("earlier"):
        lines[0] += ", after others"
    if more := len({each.entry for each in group}) - 1:
        lines[-1] += f", and {more} more {'entry' if more == 1 else 'entries'}"
    return lines


def _describe_side(
    reporter: Reporter, table: Table, logged: LoggedEntry, details: dict[str, Any]
) -> str:
    """Describes what an entry did, as its own device showed it."""
    effects = effects_in_conflict(logged, logged.announced or logged.effects, details)
    field = details.get("field")
    is_edit = logged.entry.action == "edit"
    if is_edit and (typed := [after for _, name, _, after in effects if name == field]):
        return f"set {caption(str(field))} to {value_of(str(field), typed[0], table)}"
    shown = "; ".join(describe_effects(effects, table))
    story = reporter.story(logged.entry)
    action = "edited" if is_edit and shown else f"{story.title}, {story.verdict}"
    return f"{action} ({shown})" if shown else action


def _now(campaign: Campaign, table: Table, conflict_row: ConflictRow) -> str:
    details, game = conflict_row.details, load_game(campaign.game)
    if conflict_row.kind == ABSENT:
        return f"Now: {who(table, details)} is not at the table, and takes no changes"
    if "field" in details:
        value = read(table, details["subject"], details["field"])
        return f"Now: {caption(details['field'])} {value_of(details['field'], value, table)}"
    if details.get("what") in ("initiative", "undecided"):
        now = read(table, SHARED, "round")
        return f"Now: round {now}" if now else "Now: no fight"
    subjects = [details["subject"]] if "subject" in details else details.get("subjects", [])
    briefs = [
        f"{name_of(table, each)}, {brief}"
        for each in subjects
        if game and is_seated(table, each) and (brief := game.brief(table[each]))
    ]
    return f"Now: {'; '.join(briefs)}" if briefs else ""
