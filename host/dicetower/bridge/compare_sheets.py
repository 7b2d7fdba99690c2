"""Compares a handheld's sheets with the log's before they are replaced, when entries are missing.

After damage to its flash, a restore or a repair, its sheets may be all that is left of some rolls.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from dicetower.bridge.import_campaign import keep_copy
from dicetower.campaign.player_visibility import players_table
from dicetower.db import handheld_notices
from dicetower.merge.validate import is_sound
from shared_rules.engine.entry_text import describe_effects
from shared_rules.state.changes import effects_between, revert
from shared_rules.state.entry import Entry
from shared_rules.state.sheets import SHARED, is_seated, name_of, read, write

if TYPE_CHECKING:
    from dicetower.bridge.hello import CampaignStatus
    from dicetower.campaign.campaign import Campaign
    from shared_rules.state.sheets import Table


class SheetComparison:
    """`shown` is the table of the handheld called `origin`."""

    def __init__(
        self, campaign: Campaign, origin: str, status: CampaignStatus, shown: Table
    ) -> None:
        self._campaign = campaign
        self._origin = origin
        self._standing = status
        self._shown = _present(shown)

    def keep_undisputed(self, offered: set[str]) -> None:
        """Logs as a gap how it has the sheets that no entry but its `offered` ones has changed.

        A sheet that it lacks may have been lost too, so nobody is removed.
        """
        campaign, status = self._campaign, self._standing
        disputed = {SHARED} if status.veiled else set()
        for logged in campaign.log(status.position):
            its_gap = logged.entry.action == "gap" and logged.origin == self._origin
            if not (its_gap or logged.entry.id in offered) or logged.announced == []:
                disputed.update(effect[0] for effect in logged.effects)
        table = campaign.table()
        effects = [
            effect
            for effect in effects_between(self._seen(table), self._shown)
            if effect[0] in self._shown.keys() - disputed and is_sound(effect, campaign.game)
        ]
        returning = {effect[0] for effect in effects if "removed" in table.get(effect[0], ())}
        changes = [["set", subject, "removed", None] for subject in sorted(returning)]
        changes += [["set", subject, field, after] for subject, field, _, after in effects]
        if changes:
            entry = Entry("gap", {"damage": True}, {}, [], changes)
            campaign.sign(entry)
            campaign.append(entry.pack(), self._origin)

    def keep_the_rest(self, since: int) -> None:
        """If its sheets still differ, keeps them as a campaign, and tells the GM how they differ.

        Values that it has as they were at that position, if any, are only out of date.
        """
        ours, shown = self._seen(self._campaign.table()), dict(self._shown)
        if since:
            then = self._campaign.table()
            for logged in self._campaign.log(since, newest=True):
                revert(then, logged.effects)
            for subject, field, was, now in effects_between(self._seen(then), ours):
                if read(shown, subject, field) == was:
                    write(shown, subject, field, now)
        shown = _present(shown)
        if shown == ours or not self._shown:
            return
        copy = keep_copy(self._campaign, self._origin, self._shown)
        both = shown.keys() & ours.keys()
        effects = [each for each in effects_between(shown, ours) if each[0] in both]
        lines = describe_effects([x for x in effects if is_sound(x, self._campaign.game)], ours)
        for table, news in ((shown, "is gone"), (ours, "is added")):
            lines += [f"{name_of(table, x)} {news}" for x in table if x and x not in both]
        head = f"That campaign is {copy.name}. In {self._campaign.name}, this changes on it:"
        text = "\n".join([head, *(lines or ["The state of play"])]).encode()
        handheld_notices.keep(self._campaign.database, self._origin, handheld_notices.KEPT, text)

    def _seen(self, table: Table) -> Table:
        return _present(players_table(table) if self._standing.veiled else table)


def _present(table: Table) -> Table:
    return {each: table[each] for each in table if each == SHARED or is_seated(table, each)}
