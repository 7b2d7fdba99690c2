"""What a handheld needs in order to catch up with the log."""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from shared_rules.packing import pack
from shared_rules.table.sheets import read

if TYPE_CHECKING:
    from collections.abc import Iterator

    from dicetower.bridge.inbox import Inbox
    from dicetower.campaign.campaign import Campaign
    from shared_rules.table.sheets import Table

_HISTORY = 60  # Others' entries that a handheld gets at one go. Older ones stay on the laptop.
_BATCH_BYTES = 500  # A handheld holds a message several times over while it works on it.
_ITEM_BYTES = 1000


class News(NamedTuple):
    """With no patch, the handheld needs the whole table."""

    position: int
    hash: bytes
    table: Table
    patch: list[list[Any]] | None
    history: list[list[Any]]


def news_since(campaign: Campaign, position: int, inbox: Inbox) -> News:
    with campaign.database.reading():
        table, newest = campaign.table(), campaign.position()
        others = (
            logged
            for logged in campaign.log(position, newest=True)
            if logged.entry.id not in inbox.ids
        )
        recent = list(islice(others, _HISTORY + 1))
        items = [[each.body, each.effects, each.position] for each in recent[:_HISTORY]]
        # An import is no part of the history, and would not fit a message.
        history = [
            item
            for item, logged in zip(items, recent, strict=False)
            if logged.entry.action != "import" and len(pack(item)) <= _ITEM_BYTES
        ]
        patch = None
        if position and len(recent) <= _HISTORY:
            fields = inbox.fields.union(
                (effect[0], effect[1]) for each in campaign.log(position) for effect in each.effects
            )
            patch = [[*field, read(table, *field)] for field in sorted(fields)]
            if len(pack(patch)) > _BATCH_BYTES:
                patch = None
        return News(newest, campaign.hash_at(newest) or b"", table, patch, history[::-1])


def batches(items: list[Any]) -> Iterator[list[Any]]:
    """The items in order, as many at a time as go well into one message."""
    batch: list[Any] = []
    for item in items:
        if batch and len(pack([*batch, item])) > _BATCH_BYTES:
            yield batch
            batch = []
        batch.append(item)
    if batch:
        yield batch
