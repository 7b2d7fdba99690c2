"""Sorts the rows that are left in a file into the tables that they belong to."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING, Any

from dicetower.campaign.repair.sqlite_pages import Pages
from dicetower.db.integrity import fits, layout
from dicetower.db.wal import USUAL_PAGE_BYTES, read_wal

if TYPE_CHECKING:
    from pathlib import Path

    from dicetower.campaign.repair.sqlite_pages import Cell

IDS = "sqlite_autoindex_entries_1"  # The index of entries by id.
POSITIONS = "sqlite_autoindex_entries_2"  # The index of entries by campaign and position.
_UNDOS = "undos"  # The index of undos and redos by the entry that they name.
_FORMAT_1_ENTRY_COLUMNS = 10


class RecoveredRows:
    """The rows that are left in a file, in the order that they were written, and unchecked.

    `whole` has the tables and indexes of which nothing is missing, and `broken` the tables of which
    something is. The indexes know of rows that are gone: `indexed` has the rowid at each position
    of each campaign, and `keys` has the texts for each rowid. Those are an entry's id, and perhaps
    some from other indexes, which look alike. `names` has them all. `targets` has, by rowid, the
    entry that each undo or redo names.
    """

    def __init__(self, pages: Pages) -> None:
        self.rows: dict[str, list[Cell]] = {table: [] for table in layout()}
        self.whole: set[str] = set()
        self.broken: set[str] = set()
        self.indexed: dict[str, dict[int, int]] = defaultdict(dict)
        self.keys: dict[int, list[str]] = defaultdict(list)
        self.targets: dict[int, str] = {}
        owners = self._follow_schema(pages)
        runs: list[tuple[str, list[Cell]]] = []
        for number in sorted({*pages.in_use(), *owners}):
            found = list(pages.rows(number))
            cells = [cell for cell in found if cell]
            if table := owners.get(number) or _guess_table(cells):
                rows = [row for cell in cells if (row := _as_row(table, cell))]
                runs += [(table, rows)] if rows else []
                if len(rows) < len(found):
                    self.whole.discard(table)
        # A page's rows stay together, so that a garbled rowid cannot disturb another page's.
        for table, rows in sorted(runs, key=lambda run: run[1][len(run[1]) // 2].rowid):
            self.rows[table] += rows
        self.broken -= self.whole
        self._read_indexes(pages)
        self.names = {name for names in self.keys.values() for name in names}

    def may_have_had(self, table: str, name: str) -> bool:
        """Whether a row with that key may be lost, or garbled."""
        if f"sqlite_autoindex_{table}_1" in self.whole:
            return name in self.names
        return table not in self.whole

    def _follow_schema(self, pages: Pages) -> dict[int, str]:
        owners: dict[int, str] = {}
        for number in pages.leaves(1)[0]:
            for cell in pages.rows(number):
                match cell and cell.values:
                    case ["table", str(table), _, int(root), _] if table in layout():
                        leaves, whole = pages.leaves(root)
                        # A garbled pointer can lead into another table's pages.
                        own = {leaf for leaf in leaves if _could_hold(table, pages, leaf)}
                        owners |= dict.fromkeys(own, table)
                        self.broken.add(table)
                        if whole and own == leaves:
                            self.whole.add(table)
                    case ["index", str(name), _, int(root), _]:
                        leaves, whole = pages.leaves(root, of_index=True)
                        if whole and all(all(pages.keys(leaf)) for leaf in leaves):
                            self.whole.add(name)
                        if name == _UNDOS:
                            self._read_targets(pages, leaves | {root})
        return owners

    def _read_targets(self, pages: Pages, numbers: set[int]) -> None:
        for number in numbers:
            for key in pages.keys(number):
                match key:
                    case [str(target), int(rowid)]:
                        self.targets[rowid] = target

    def _read_indexes(self, pages: Pages) -> None:
        for number in pages.in_use():
            for key in pages.keys(number):
                match key:
                    case [str(name), int(rowid)]:
                        self.keys[rowid].append(name)
                    case [str(campaign), int(position), int(rowid)]:
                        self.indexed[campaign][position] = rowid


def recover_rows(path: Path) -> RecoveredRows:
    data, newer = path.read_bytes(), read_wal(path).pages
    sizes = [USUAL_PAGE_BYTES]
    stated = int.from_bytes(data[16:18])
    if stated in {1 << bits for bits in range(9, 16)} - {USUAL_PAGE_BYTES}:
        sizes.append(stated)  # Either it was made by an unusual SQLite, or the header is wrong.
    readings = (RecoveredRows(Pages(data, size, newer)) for size in sizes)
    return max(readings, key=lambda recovered: sum(map(len, recovered.rows.values())))


def _as_row(table: str, cell: Cell) -> Cell | None:
    columns = layout()[table]
    values: list[Any] = cell.values
    if table == "entries" and len(values) >= _FORMAT_1_ENTRY_COLUMNS:
        values = values + [None] * (len(columns) - len(values))
    if len(values) != len(columns):
        return None
    pairs = zip(columns, values, strict=True)
    return cell._replace(values=[cell.rowid if each.is_rowid else value for each, value in pairs])


def _fitting(table: str, cells: list[Cell]) -> int:
    return sum(fits(table, row.values) for cell in cells if (row := _as_row(table, cell)))


def _could_hold(table: str, pages: Pages, number: int) -> bool:
    cells = [cell for cell in pages.rows(number) if cell]
    return bool(_fitting(table, cells)) or _guess_table(cells) is None


def _guess_table(cells: list[Cell]) -> str | None:
    """Guesses the table of a page that no tree leads to, from the shape of its rows."""
    table = max(layout(), key=lambda table: _fitting(table, cells))
    if not _fitting(table, cells):
        return None
    if table not in ("settings", "handhelds"):
        return table
    names = [str(cell.values[0]) for cell in cells]
    is_settings = any(name in ("device", "current") or "/" in name for name in names)
    return "settings" if is_settings else "handhelds"
