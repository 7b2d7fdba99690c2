"""Picks out the entries that can be trusted, and finds the holes between them."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING, Any, NamedTuple

from dicetower.db.integrity import layout
from dicetower.db.schema import chain_hash
from shared_rules.state.entry import unpack_entry

if TYPE_CHECKING:
    from collections.abc import Collection

    from dicetower.campaign.repair.sqlite_pages import Cell
    from shared_rules.state.entry import Entry


class Survivor(NamedTuple):
    position: int
    entry: Entry
    row: dict[str, Any]  # By column, as it was found.


class Chain:
    """One campaign's entries by their old positions.

    `borrowed` has the positions that were filled from a backup.
    """

    def __init__(self) -> None:
        self.survivors: dict[int, Survivor] = {}
        self.borrowed: set[int] = set()
        self.last_seen = 0

    def fill_from(
        self, older: Chain, taken: set[str], length: int | None, ids: set[str] | None
    ) -> None:
        """Takes what a backup has of the holes, up to where its log becomes another one.

        `length` is this log's and `ids` include all of its entries', if those are known.
        """
        missing = {}
        for at, each in sorted(older.survivors.items()):
            if at in self.survivors:
                if self.survivors[at].entry.id != each.entry.id:
                    break
            elif each.entry.id in taken or (ids is not None and each.entry.id not in ids):
                break
            elif length is None or at <= length:
                missing[at] = each
        self.survivors |= missing
        self.borrowed |= missing.keys()
        # The backup's marks are out of date.
        undone = {x.entry.target(): x.entry.undoes() for _, x in sorted(self.survivors.items())}
        for _, entry, row in missing.values():
            row["undone"] = int(entry.can_be_undone() and bool(undone.get(entry.id)))

    def unproved(self) -> set[int]:
        """Returns the borrowed positions that no later entry's hash confirms."""
        for at in sorted(self.borrowed, reverse=True):
            after, previous = self.survivors.get(at + 1), self.survivors[at].row["hash"]
            is_own = at + 1 not in self.borrowed and type(previous) is bytes
            if after and is_own and after.row["hash"] == chain_hash(previous, after.row["body"]):
                return {each for each in self.borrowed if each > at}
        return set(self.borrowed)

    def drop_borrowed(self, positions: set[int]) -> None:
        """Makes holes of those borrowed positions again."""
        self.borrowed -= positions
        self.survivors = {at: x for at, x in self.survivors.items() if at not in positions}


def chains(cells: list[Cell], campaigns: Collection[str]) -> dict[str, Chain]:
    names = [column.name for column in layout()["entries"]]
    found: dict[str, list[tuple[Cell, Entry | None, dict[str, Any]]]] = defaultdict(list)
    # After damage to the -wal file, a row may be on both its old page and its new one.
    for cell in {(cell.rowid, cell.values[names.index("body")]): cell for cell in cells}.values():
        row = dict(zip(names, cell.values, strict=True))
        entry = _entry(row["body"])
        # The column may be garbled, and so may the entry's own word for it.
        named = [each for each in (entry and entry.campaign, row["campaign"]) if each]
        known = [each for each in named if each in campaigns]
        if isinstance(campaign := next(iter(known + named), None), str):
            found[campaign].append((cell, entry, row))
    return {campaign: _follow(rows) for campaign, rows in found.items()}


def _entry(body: Any) -> Entry | None:
    try:
        return unpack_entry(body) if type(body) is bytes else None
    except ValueError:
        return None


def _follow(rows: list[tuple[Cell, Entry | None, dict[str, Any]]]) -> Chain:
    """Builds a chain of the entries that their own hash, or the next entry's, confirms."""
    chain = Chain()
    position, hashes = 0, [b""]
    doubted: Survivor | None = None
    last_page, last_proved = 0, True
    for (page, rowid, _), entry, row in rows:
        links = [chain_hash(previous, row["body"]) for previous in hashes] if entry else []
        good = proved = row["hash"] in links
        if proved and doubted and row["hash"] != links[0]:
            chain.survivors[doubted.position] = doubted
        stated = row["position"] if type(row["position"]) is int else 0
        after_hole = not proved and position + 1 < stated <= rowid
        position = stated if after_hole else position + 1
        if entry and (after_hole or (not last_proved and page != last_page)):
            good = good or entry.id == row["id"]  # There is no sound hash to check it against.
        survivor = Survivor(position, entry, row) if entry else None
        if good and survivor:
            chain.survivors[position] = survivor
        doubted = None if good else survivor
        stored = row["hash"] if type(row["hash"]) is bytes else b"?"
        hashes = [stored, *(links[:2] if doubted else ())]
        last_page, last_proved = page, proved
    chain.last_seen = position
    return chain
