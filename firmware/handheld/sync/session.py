"""What a handheld remembers of its conversation with one laptop."""

from __future__ import annotations

from typing import TYPE_CHECKING

from handheld.module_loader import load
from shared_rules.on_demand import on_demand
from shared_rules.protocol.packing import pack

if TYPE_CHECKING:
    from handheld.storage.campaign_log import CampaignLog
    from handheld.ui.context import AppContext


class Session:
    @on_demand
    def __init__(self, context: AppContext) -> None:
        self.context = context
        self.store = context.store
        self.greeted = False
        self.listening = False  # The laptop has asked for news since it was last told of any.
        self.identity: object = None  # The one that the laptop has been told of.
        self.visit: CampaignLog | None = None
        self.staged = self.staged_bytes = 0
        self.heard = False  # History has come since the last `settle`.

    def is_known(self) -> bool:
        return self.greeted and self.identity is self.store.identity

    def handle(self, request: bytes) -> bytes:
        """Answers a request. A pull that finds no news is answered without loading any code."""
        log = self.store.log
        end, has_news = log.journal.end, log.last_own >= log.confirmed or self.store.faults
        is_quiet = self.is_known() and not (has_news or self.visit or log.gap_end > log.confirmed)
        if is_quiet and request in (pack(["pull", {}]), pack(["pull", {"from": end}])):
            self.listening = True
            return pack({"entries": [], "next": end})
        self.context.screens.make_room()
        reply: bytes = load("sync.dispatch").answer(self, request)
        return reply
