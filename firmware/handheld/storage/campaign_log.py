"""One campaign on the handheld: its table, and how far the laptop has confirmed its journal.

Nothing in memory changes until the record of that change is on flash.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from handheld.storage.journal import Journal
from handheld.storage.last_choices import LastChoices
from shared_rules.errors import Refusal
from shared_rules.on_demand import on_demand
from shared_rules.state.changes import enact
from shared_rules.state.sheets import write

if TYPE_CHECKING:
    from typing import Any

    from shared_rules.state.changes import Effect
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Table

# What a checkpoint has of a log.
CHECKPOINT_FIELDS = ("confirmed", "position", "hash", "heard", "waiting", "last_own")
FULL = "the handheld is full. Delete a campaign on it, or sync it"


class Full(Refusal):
    """Flash has no room until the GM chooses something to give up."""


class Item:
    """An entry in the journal."""

    def __init__(self, cursor: int, entry: Entry, effects: list[Effect]) -> None:
        self.cursor = cursor
        self.entry = entry
        self.effects = effects
        self.undone = False
        self.waiting = False  # The table lacks its undo or redo until the laptop works it out.


class CampaignLog:
    """A campaign's journal, the table that it adds up to, and how far it has been synced."""

    @on_demand
    def __init__(self, folder: str) -> None:
        self.journal = Journal(folder)
        self.table: Table = {}
        self.last_choices = LastChoices()
        self.saved = 0  # The checkpoint includes what is before this cursor,
        self.confirmed = 0  # and the laptop has what is before this one.
        self.position = 0  # How much of the laptop's log the table includes,
        self.hash = b""  # and which log that was.
        self.heard = 0  # The position of the newest entry of others' that is in the journal.
        self.waiting = 0
        self.last_own = -1
        self.unsaved_mark = b""
        self.revision = 0  # Rises with every change that a screen might show.
        self.damaged = False
        self.full = False
        self.short = False  # Flash is filling with entries that the laptop does not have.
        self.given_up = 0  # How many entries have been folded into the gap,
        self.gap_end = 0  # and the cursor after the last of them.
        self.visited: CampaignLog | None = None  # A closed campaign that a laptop is syncing.
        self.tidied = -1  # The file in which the journal ended when it was last tidied.

    def apply_entry(self, cursor: int, entry: Entry, effects: list[Effect] | None) -> None:
        """Updates the table and the counts for an entry of ours that is already on flash."""
        enact(self.table, effects or [])
        self.last_choices.note(entry)
        self.last_own = cursor
        self.waiting += 1
        self.revision += 1

    @on_demand
    def apply_mark(self, mark: list[Any]) -> None:
        """Applies a sync's mark: what the laptop has confirmed, and its patch to the table."""
        self.confirmed, self.position, self.hash, patch = mark[:4]
        self.waiting, self.short = 0, False
        for subject, field, value in patch:
            write(self.table, subject, field, value)
            self.revision += 1
