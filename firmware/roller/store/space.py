"""Makes room on flash by giving up history, never the state of a table.

What a laptop has goes first, in any campaign. The oldest of the rest folds into a gap, but only
when the GM says so.
"""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from micropython import const

from roller.store.journal import SPAN
from roller.store.ledger import FULL, Full
from roller.store.opening import closed_ledgers
from roller.store.records import size_of
from roller.store.upkeep import SHORT_BYTES, free_bytes

if TYPE_CHECKING:
    from roller.store.ledger import Ledger

_RESERVE_BYTES = const(40 * 1024)  # For a checkpoint, a gap's draft and a sync.
_FILE_BYTES = const(4096)
_BREATHING_BYTES = const(8192)  # Freed beyond the reserve, so that the GM is not asked at once.
_ENOSPC = const(28)


def _files_before(ledger: Ledger, cursor: int) -> int:
    """Of those that the checkpoint has taken in."""
    return max(0, min(cursor, ledger.saved) // SPAN - ledger.journal.first)


def _remove(path: str) -> None:
    if size_of(path) >= 0:
        os.remove(path)


def _drop_file(ledger: Ledger) -> None:
    _remove(ledger.journal.path(ledger.journal.first))
    ledger.journal.first += 1


def drop_oldest(ledger: Ledger) -> bool:
    """Drops something that the laptop has, if there is any."""
    if 0 < ledger.gap_end <= ledger.confirmed:
        _remove(ledger.journal.folder + "/gap")
        ledger.gap_end = ledger.given_up = 0
    elif _files_before(ledger, ledger.confirmed):
        _drop_file(ledger)
    else:
        return False
    return True


def _drop_while_full(ledger: Ledger) -> int:
    """Returns how many more files could be dropped."""
    while free_bytes(ledger) < _RESERVE_BYTES and drop_oldest(ledger):
        pass
    return _files_before(ledger, ledger.confirmed)


def spare_room(ledger: Ledger) -> bool:
    """For what a laptop sends. Says whether there is room."""
    if free_bytes(ledger) < _RESERVE_BYTES:
        for other in closed_ledgers(ledger):
            _drop_while_full(other)
        _drop_while_full(ledger)
    return free_bytes(ledger) >= _RESERVE_BYTES


def make_room(ledger: Ledger) -> Ledger | None:
    """Drops what a laptop has. Returns the campaign with the most other history, if any has."""
    if free_bytes(ledger) < _RESERVE_BYTES:
        ledger.visited = None  # Its files may be about to change under it.
    spare, waiting, longest = 0, ledger.waiting, ledger
    for other in closed_ledgers(ledger):
        if not ledger.visited:  # The draft of a sync that was cut off.
            _remove(other.journal.folder + "/table.sent")
        spare += _drop_while_full(other)
        waiting += other.waiting
        if _files_before(other, other.saved) > _files_before(longest, longest.saved):
            longest = other
    spare += _drop_while_full(ledger)
    free = free_bytes(ledger)
    ledger.short = waiting > 0 and free + spare * _FILE_BYTES < SHORT_BYTES
    ledger.full = free < _RESERVE_BYTES
    return longest if _files_before(longest, longest.saved) else None


def give_up_oldest(ledger: Ledger) -> int:
    """Folds the oldest entries that no laptop has, until there is room. Returns how many."""
    from roller.store.folding import fold_oldest

    count, ledger.visited = 0, None
    while True:
        longest = make_room(ledger)
        if not longest or free_bytes(ledger) >= _RESERVE_BYTES + _BREATHING_BYTES:
            return count
        if drop_oldest(longest):
            continue
        before = longest.given_up
        try:
            fold_oldest(longest)
        except OSError as error:
            if error.args[0] != _ENOSPC:
                raise
            _remove(longest.journal.folder + "/gap.new")
            return count
        count += longest.given_up - before
        _drop_file(longest)


def require_room(ledger: Ledger) -> None:
    make_room(ledger)
    if ledger.full:
        raise Full(FULL)


def recover_anywhere(ledger: Ledger, error: OSError) -> None:
    """As `recover`, but it may drop any campaign's history that a laptop has."""
    if error.args[0] != _ENOSPC:
        raise error
    before = free_bytes(ledger)
    make_room(ledger)
    if free_bytes(ledger) <= before:
        raise Full(FULL)


def recover(ledger: Ledger, error: OSError) -> None:
    """Returns if the write that failed is worth trying again."""
    if error.args[0] != _ENOSPC:
        raise error
    if not drop_oldest(ledger):
        ledger.full = True
        raise Full(FULL)
