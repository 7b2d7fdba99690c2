"""Cuts an evening into chapters, a scene or a fight each, with only what is worth telling."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from dicetower.campaign import player_visibility
from dicetower.campaign.scene_slots import now_at
from dicetower.db.schema import kind_of
from dicetower.game_hooks import hooks_for
from shared_rules.state.changes import enact, revert
from shared_rules.state.entry import EVERYONE, Entry
from shared_rules.state.sheets import SHARED, is_foe, is_player, is_seated, read

if TYPE_CHECKING:
    from collections.abc import Iterable

    from dicetower.campaign.campaign import Campaign
    from dicetower.campaign.scene_slots import Slot
    from dicetower.db.log import LoggedEntry
    from dicetower.game_hooks import GameHooks
    from shared_rules.state.sheets import Table

# What these did shows in the headings, and in the sheets at the end.
_BOOKKEEPING = ("import", "gap", "edit", "end-turn", "end-fight", "initiative")
_ENDINGS = {"fight_won": "won", "fight_lost": "lost"}


class Moment(NamedTuple):
    logged: LoggedEntry
    round: int  # 0 outside a fight.
    withheld: bool = False  # Then `logged` has only what players know: see `_what_shows`.


@dataclass
class Chapter:
    slot: Slot
    is_fight: bool
    moments: list[Moment] = field(default_factory=list)
    ending: str = ""
    rounds: int = 0


@dataclass
class Account:
    """An evening's chapters, and the tables as they stood when it began and ended.

    `first` and `last` have each PC's sheet on arriving and on leaving, where that was in between.
    """

    before: Table
    after: Table
    chapters: list[Chapter] = field(default_factory=list)
    first: Table = field(default_factory=dict)
    last: Table = field(default_factory=dict)
    foes: set[str] = field(default_factory=set)  # A removed sheet no longer has its side.
    scene_titles: dict[Slot, str] = field(default_factory=dict)

    def note_sheets(self, subjects: Iterable[str]) -> None:
        for subject in subjects:
            sheet = self.after.get(subject, {})
            if is_foe(sheet):
                self.foes.add(subject)
            if not is_seated(self.after, subject):
                continue
            if is_player(sheet) and not sheet.get("hidden"):
                self.first.setdefault(subject, sheet)
                self.last[subject] = sheet
            else:
                self.last.pop(subject, None)


def account_of(campaign: Campaign, after: int, last: int, *, players: bool) -> Account:
    """Builds the account of the entries after one position and up to another."""
    table = campaign.table()
    seen = player_visibility.players_table(table)
    for logged in campaign.log(after, newest=True):
        revert(table, logged.effects)
    account = Account(dict(table), table)
    account.note_sheets(table)
    readable = player_visibility.PlayersCampaign(campaign).shown if players else None
    hooks = hooks_for(campaign.game)
    harm = ("conditions", *hooks.harm_fields)
    chapters, fight_is_new = account.chapters, False
    # Rounds and scenes are on the shared sheet, which players see whatever entry changed them.
    for logged in campaign.log(after, last + 1):
        slot, round_before = now_at(table), read(table, SHARED, "round", 0)
        enact(table, logged.effects)
        account.note_sheets({subject for subject, *_ in logged.effects})
        if logged.entry.action == "import":
            account.before = dict(table)
        if not _stands(logged):
            continue
        now = read(table, SHARED, "round", 0)
        fight_is_new |= bool(now and not round_before)
        moment = None
        if _belongs_in_recap(logged, hooks):
            shown = readable(logged) if readable else logged
            if told := shown or _what_shows(logged, seen, account, harm):
                moment = Moment(told, now or round_before, withheld=shown is None)
        flags = logged.entry.result.get("flags", ())
        ending = next((word for flag, word in _ENDINGS.items() if flag in flags), "")
        if not (moment or ending):
            continue
        kind = (slot, bool(round_before or now))
        if not chapters or fight_is_new or (chapters[-1].slot, chapters[-1].is_fight) != kind:
            chapters.append(Chapter(*kind))
        fight_is_new = False
        chapters[-1].moments += [moment] if moment else []
        if ending:
            rounds = [round_before, *(each.round for each in chapters[-1].moments)]
            chapters[-1].ending, chapters[-1].rounds = ending, max(rounds)
    source = player_visibility.PlayersCampaign(campaign) if players else campaign
    slots = [chapter.slot for chapter in chapters]
    account.scene_titles = hooks.scene_titles(source, slots)
    return account


def _what_shows(
    logged: LoggedEntry, seen: Table, account: Account, harm: tuple[str, ...]
) -> LoggedEntry | None:
    """Returns what players know of a secret entry: a PC's own roll, and what it cost."""
    entry = logged.entry
    party = {each for each in account.last if each in seen and is_seated(account.after, each)}
    effects = [
        [who, field, *values]
        for who, field, *values in logged.effects
        if who in party and field in harm
    ]
    if entry.audience == EVERYONE and entry.actor in party and entry.dice:
        known = Entry(entry.action, {"who": entry.actor}, {}, [], [])
    elif effects:
        known = Entry("", {}, {}, [], [])
    else:
        return None
    return logged._replace(entry=known, effects=effects)


def _stands(logged: LoggedEntry) -> bool:
    """Whether an entry counts.

    One that was redone is told in its own place, and the redo is not.
    """
    return not (logged.undone or logged.entry.target() or logged.entry.abandoned())


def _belongs_in_recap(logged: LoggedEntry, hooks: GameHooks) -> bool:
    if kind := kind_of(logged.entry):
        return logged.entry.params.get("do") in hooks.recap_marks.get(kind, ())
    return logged.entry.action not in (*_BOOKKEEPING, *hooks.recap_skips_actions)
