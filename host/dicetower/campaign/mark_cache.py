"""Caches a value that is worked out from a campaign's marks.

Pages need such values after every roll, and unpacking thousands of marks would be too slow.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

if TYPE_CHECKING:
    from collections.abc import Callable

    from dicetower.campaign.campaign import Campaign
    from dicetower.db.log import LoggedEntry

T = TypeVar("T")
_UNSETTLED = 50  # Undoing one of so many newest marks does not mean reading them all again.


class _Sum(NamedTuple, Generic[T]):
    """The value for the marks up to `upto`, as they stood when the log ended at `position`."""

    value: T
    upto: int
    position: int
    hash: bytes | None  # A restored backup or a rolled-back write leaves another log.


class MarkCache(Generic[T]):
    """Caches a fold over the marks of some kinds.

    `fold(marks, start)` goes on from `start` with later marks. Threads share the values, so neither
    it nor a caller may change one.
    """

    def __init__(
        self, kinds: tuple[str, ...], empty: T, fold: Callable[[list[LoggedEntry], T], T]
    ) -> None:
        self._kinds = kinds
        self._empty = empty
        self._fold = fold
        self._known: dict[str, tuple[_Sum[T], _Sum[T]]] = {}  # By campaign: settled, and latest.

    def of(self, campaign: Campaign) -> T:
        """Returns the value for all the marks that stand, secret or not."""
        with campaign.database.reading():
            position = campaign.position()
            now = position, campaign.hash_at(position)
            nothing = _Sum(self._empty, 0, *now)
            settled, latest = self._known.get(campaign.id, (nothing, None))
            if latest and self._is_current(campaign, latest):
                value, marks = latest.value, campaign.marks_after(latest.upto, self._kinds)
            else:
                settled = settled if self._is_current(campaign, settled) else nothing
                marks = campaign.marks_after(settled.upto, self._kinds)
                if older := marks[:-_UNSETTLED]:
                    settled = _Sum(self._fold(older, settled.value), older[-1].position, *now)
                value, marks = settled.value, marks[-_UNSETTLED:]
            value = self._fold(marks, value) if marks else value
            self._known[campaign.id] = settled, _Sum(value, position, *now)
        return value

    def _is_current(self, campaign: Campaign, known: _Sum[T]) -> bool:
        if campaign.hash_at(known.position) != known.hash:
            return False
        undone = campaign.marks_undone_after(known.position, self._kinds)
        return all(position > known.upto for position in undone)
