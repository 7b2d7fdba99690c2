"""Reads the gap: what is left of the entries that were given up before a laptop had them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from handheld.storage.records import NET, VALUE, read_some
from shared_rules.protocol.packing import unpack
from shared_rules.state.changes import enact

if TYPE_CHECKING:
    from collections.abc import Iterator

    from handheld.storage.campaign_log import CampaignLog
    from handheld.storage.records import Record


def gap_records(log: CampaignLog, offset: int = 0) -> Iterator[Record]:
    while True:
        records, offset = read_some(log.journal.folder + "/gap", offset)
        if not records:
            return
        yield from records


def open_gap(log: CampaignLog) -> None:
    """Reads the gap's end and count. They are stored at both ends, in case one is damaged."""
    for _, kind, body in gap_records(log):
        if kind == VALUE:
            log.gap_end, log.given_up = unpack(body)[:2]
            return


def enact_gap(log: CampaignLog) -> None:
    """Rebuilds the table from the gap's net effects, when the checkpoint has been lost."""
    log.saved, log.waiting, log.damaged = log.gap_end, log.given_up, True
    for _, kind, body in gap_records(log):
        if kind == NET:
            enact(log.table, [unpack(body)])
