"""Reads and writes CSV as spreadsheets do, as rows of text with no meaning attached."""

from __future__ import annotations

import csv
import io
import re
from typing import TYPE_CHECKING, NamedTuple

from dicetower.user_input import fold, printable
from shared_rules.errors import Refusal

if TYPE_CHECKING:
    from collections.abc import Iterable

_DELIMITERS = ",;\t|"
_HINT = re.compile(r'\s*"?sep=(.)"?[,;\t ]*[\r\n]+', re.IGNORECASE)
_FENCE = re.compile(r"```\w*")  # Around a table that was copied from a chat.
# Where semicolons are the custom, a spreadsheet starts a new cell at each, and at each line,
# quoted or not.
_CELL_START = r"(^|[;\n]\s*)"
_FORMULA = r"""(?=['"]*[-=+@＝＋－＠−–—])"""
_BAD_QUOTE = "a quotation mark is not closed where its cell ends, or a cell is endless"


class Row(NamedTuple):
    number: int  # As a spreadsheet shows it.
    cells: list[str]


class Grid(NamedTuple):
    """The rows of a CSV file, without the empty ones."""

    above: list[Row]
    header: Row
    below: list[Row]
    delimiter: str


def read_grid(text: str, heading: str) -> Grid | None:
    """Reads a file whose header is the first row with that heading. Returns None if none has it."""
    hint = _HINT.match(text)
    readings = []
    for delimiter in hint[1] if hint else _DELIMITERS:
        # Excel hides the hint, so it takes no row number.
        rows, bad_row = _split(text[hint.end() if hint else 0 :], delimiter)
        for at, row in enumerate(rows):
            if heading in map(fold, row.cells):
                readings.append((Grid(rows[:at], row, rows[at + 1 :], delimiter), bad_row))
                break
    if not readings:
        return None
    grid, bad_row = max(readings, key=lambda reading: len(reading[0].header.cells))
    if bad_row > grid.header.number:
        raise Refusal(f"row {bad_row}: {_BAD_QUOTE}")
    return grid


def _split(text: str, delimiter: str) -> tuple[list[Row], int]:
    """Returns the rows, and the number of the last one that cannot be read, or 0."""
    # The reader is strict so that a stray quote cannot swallow rows, but padding is harmless.
    gap = re.escape(delimiter)
    quoted = rf'((?:^|(?<=[{gap}\r\n])) *"(?:[^"]|"")*+") *'
    lines = io.StringIO(re.sub(quoted, r"\1", text), newline="")
    try:
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    except ValueError:  # A hint that names no possible delimiter.
        return [], 0
    rows: list[Row] = []
    number = bad_row = 0
    while True:
        number += 1
        try:
            cells = [cell.strip() for cell in next(reader)]
        except StopIteration:
            return rows, bad_row
        except csv.Error:
            bad_row = number
        else:
            if any(cells) and not _FENCE.fullmatch("".join(cells)):
                rows.append(Row(number, cells))


def column_letter(index: int) -> str:
    rest, last = divmod(index, 26)
    return (column_letter(rest - 1) if rest else "") + chr(ord("A") + last)


def write_grid(rows: Iterable[Iterable[str | int | None]]) -> str:
    """Writes rows as CSV, with an apostrophe before text that would run as a formula."""
    out = io.StringIO()
    csv.writer(out).writerows(
        [_as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return out.getvalue()


def _as_text(cell: str) -> str:
    return re.sub(_CELL_START + _FORMULA, r"\1'", printable(cell).strip())


def unguarded(cell: str) -> str:
    """Takes off the apostrophes that `write_grid` put on."""
    return re.sub(f"{_CELL_START}'{_FORMULA}", r"\1", cell)
