"""A whole table from the laptop. It is gathered on flash, as memory may not hold two."""

from __future__ import annotations

from typing import TYPE_CHECKING

from micropython import const

from roller import MAX_TABLE_BYTES
from roller.store.files import draft, load
from roller.sync.dispatch import Declined, need, row
from shared_rules.packing import pack

if TYPE_CHECKING:
    from typing import Any

    from roller.sync.dispatch import Message, Sync

_DRAFT = const("/table.sent")


def on_stage(sync: Sync, args: Message) -> None:
    sheets, done = need(args, "sheets", dict), need(args, "after", int)
    size = sync.staged_bytes if done else 0
    for subject, sheet in sheets.items():
        size += len(pack(row([subject, sheet], (str, dict)))) - 1
    if done and sync.shelf.stager is not sync:
        raise Declined("hello", "another link has sent sheets")
    if done and done != sync.staged:
        raise Declined("bad", "earlier sheets are missing")
    if size > MAX_TABLE_BYTES:
        raise Declined("bad", "the table is too large")
    sync.staged, sync.shelf.stager = 0, sync
    try:
        draft(sync.ledger().journal.folder + _DRAFT, sheets, not done)
    except OSError as error:
        from roller.store.space import recover_anywhere

        recover_anywhere(sync.shelf.ledger, error)
        raise Declined("hello", "room has been made")
    sync.staged, sync.staged_bytes = done + len(sheets), size


def adopt(sync: Sync, count: Any, mark: list[Any], forget: bool) -> None:
    """With `forget`, the history goes too: it may hold secrets that its new role must not."""
    from roller.store.ends import remove_slots, start_file
    from roller.store.upkeep import checkpoint

    staged, sync.staged = sync.staged, 0
    if staged and sync.shelf.stager is not sync:
        raise Declined("hello", "another link has sent sheets")
    if not staged or count != staged:
        raise Declined("bad", "not all the sheets were staged")
    ledger = sync.ledger()
    if forget:
        start_file(ledger.journal)
        mark[0] = ledger.journal.end
    changes = {"confirmed": mark[0], "position": mark[1], "heard": mark[1], "hash": mark[2]}
    changes["waiting"] = 0
    checkpoint(ledger, ledger.journal.folder + _DRAFT, changes)
    ledger.take_mark(mark)
    ledger.heard = ledger.position
    ledger.table.clear()
    ledger.revision += 1
    load(ledger.journal.folder + "/table", ledger.table, not sync.visit)
    if sync.visit:
        remove_slots(ledger.journal)
    if forget:
        from roller.store.space import drop_oldest

        while drop_oldest(ledger):
            pass
