"""Reads and writes a party as CSV: a row for each character, and columns for what is shared."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any, NamedTuple

from dicetower.campaign.gm_notes import NOTES, read_notes
from dicetower.campaign.party import choose_game
from dicetower.campaign.party_file import parse_json, text_of
from dicetower.campaign.sheet_conversion import fields_of, read_field
from dicetower.formats.csv_cells import read_cell, write_cell
from dicetower.formats.csv_grid import column_letter, read_grid, unguarded, write_grid
from dicetower.user_input import fold, quote, read_choice, read_text
from shared_rules.engine.definitions import CHARACTER, CHOICE, FLAG, GAMES, NUMBER, TEXT
from shared_rules.engine.fields import Field
from shared_rules.errors import Refusal
from shared_rules.state.sheets import MAX_CHARACTERS, SHARED

if TYPE_CHECKING:
    from dicetower.formats.csv_grid import Grid, Row

_GAME = Field("game", CHOICE, tuple(GAMES))
_NOTES = Field(NOTES, TEXT)
_JSON = re.compile(r'\s*(\{|\[\s*[]\[{"]|/[/*]|```)')  # With the slips that parse_json can name.
_TOTAL = re.compile(r"((grand|sub) ?)?totals?:?|sum:?")
_MOST_ROWS = 2 * MAX_CHARACTERS  # Some may be totals, or the header again.
_DASHES = ("-", "–", "—")
_TICKS = ("x", "✓", "✔")
# A file with commas between its cells has a decimal point, and one with semicolons a comma.
_THOUSANDS = {",": ",", ";": "."}


class _Column(NamedTuple):
    heading: str
    field: Field
    is_shared: bool


def read_party(data: bytes, game: str | None = None) -> Any:
    """Reads a party file into JSON values, telling CSV from JSON by its content."""
    text = text_of(data)
    grid = None if text.lstrip().startswith("{") else read_grid(text, "name")
    if grid is not None:
        return _read(grid, game)
    if _JSON.match(text) or '"characters"' in text:
        return parse_json(text)
    raise Refusal(
        "the party file is not JSON, and as CSV it has no header: no row has a column called name"
    )


def _columns_of(game: str) -> dict[str, _Column]:
    """Returns a game's columns. A shared field that characters also have is headed shared_NAME."""
    own = (*fields_of(game, "character"), _NOTES)
    columns = [_Column(field.name, field, False) for field in own]
    taken = {column.heading for column in columns}
    for field in (_GAME, *fields_of(game, SHARED)):
        columns.append(_Column("shared_" * (field.name in taken) + field.name, field, True))
    return {column.heading: column for column in columns}


def _place(row: Row, at: int, heading: str = "") -> str:
    return f"row {row.number}, column {column_letter(at)}" + (f" ({heading})" if heading else "")


def _read(grid: Grid, game: str | None) -> dict[str, Any]:
    if len(grid.below) > _MOST_ROWS:
        raise Refusal(
            f"the party file has {len(grid.below):,} rows, and a party has at most "
            f"{MAX_CHARACTERS} characters"
        )
    headings = _filled(grid.header)  # A long sheet may repeat them, as above the foes.
    rows = [row for row in grid.below if _filled(row) != headings]
    game = _read_game(grid.header, rows, game)
    columns = _read_header(grid.header, game)
    name_at = next(at for at, column in columns.items() if column.heading == "name")
    _refuse_strays(grid, name_at)
    rows = [row for row in rows if not _is_total(row, rows, name_at)]
    names = _read_names(rows, name_at)
    shared: dict[str, Any] = {}
    first: dict[str, tuple[Row, Any]] = {}
    characters = []
    for row in rows:
        sheet: dict[str, Any] = {}
        for at, text in enumerate(row.cells):
            if not text or (text in _DASHES and at != name_at):
                continue
            if at not in columns:
                hint = f"a text with {quote(grid.delimiter)} in it goes in quotation marks"
                raise Refusal(f"{_place(row, at)}: {quote(text)} is under no heading; {hint}")
            heading, field, is_shared = columns[at]
            where = _place(row, at, heading)
            if field is _NOTES:
                sheet[NOTES] = read_notes(unguarded(text), where)
                continue
            given = _read_value(unguarded(text), field, grid.delimiter, names, where)
            value = read_field(given, field, names, where)
            if given is None:
                continue
            (shared if is_shared else sheet)[field.name] = given
            if is_shared and (earlier := first.setdefault(heading, (row, value)))[1] != value:
                raise Refusal(
                    f"{where}: differs from row {earlier[0].number}, but the whole party has "
                    "one value: give it once"
                )
        if sheet:
            _refuse_if_incomplete(sheet, row, columns, game)
            characters.append(sheet)
    shared.pop("game", None)
    return {"game": game, "shared": shared, "characters": characters}


def _filled(row: Row) -> dict[int, str]:
    return {at: fold(cell) for at, cell in enumerate(row.cells) if cell}


def _read_game(header: Row, rows: list[Row], given: str | None) -> str:
    """Finds the party's game, which decides what the other columns mean."""
    at = next((at for at, cell in _filled(header).items() if cell == "game"), -1)
    for row in rows:
        if (cell := _filled(row).get(at)) and cell not in _DASHES:
            return choose_game(read_choice(cell, GAMES, _place(row, at, "game")), given)
    return choose_game(None, given)


def _read_header(header: Row, game: str) -> dict[int, _Column]:
    known = _columns_of(game)
    columns: dict[int, _Column] = {}
    for at in _filled(header):
        column = known[read_choice(header.cells[at], known, _place(header, at))]
        if column in columns.values():
            raise Refusal(f"{_place(header, at)}: there are two columns called {column.heading}")
        columns[at] = column
    return columns


def _refuse_strays(grid: Grid, name_at: int) -> None:
    """Refuses characters above the header, where sorting a sheet can put them."""
    enough = max(2, min(3, len(_filled(grid.header))))
    for row in grid.above:
        cells = _filled(row)
        if name_at in cells and len(cells) >= enough and any(map(str.isdigit, cells.values())):
            raise Refusal(
                f"row {row.number}: looks like a character, but is above the header in row "
                f"{grid.header.number}: move it down, or delete it"
            )


def _is_total(row: Row, rows: list[Row], name_at: int) -> bool:
    """Whether a row is a total. It has to add up, as somebody may really be called Total."""
    cells = _filled(row)
    if not _TOTAL.fullmatch(cells.pop(name_at, "")) or any(map(str.isalpha, cells.values())):
        return False
    above = [_filled(other) for other in rows if other.number < row.number]
    for at, cell in cells.items():
        if _whole(cell) != sum(_whole(each.get(at, "")) for each in above):
            raise Refusal(
                f"{_place(row, at)}: it is unclear whether this row is a total or a character: "
                "delete it, or give the character a side"
            )
    return True


def _whole(cell: str) -> int:
    found = re.fullmatch(r"(-?\d{1,12})([.,]0{1,2})?", cell)
    return int(found[1]) if found else 0


def _read_names(rows: list[Row], at: int) -> dict[str, str]:
    """Reads all the names first, so that a cell may name someone from a later row."""
    names: dict[str, str] = {}
    seen: dict[str, Row] = {}
    for row in rows:
        if not any(row.cells[at : at + 1]):
            continue
        where = _place(row, at, "name")
        name = read_text(unguarded(row.cells[at]), where)
        if (earlier := seen.setdefault(fold(name), row)) is not row:
            raise Refusal(f"{where}: {quote(name)} is already in row {earlier.number}")
        if len(seen) > MAX_CHARACTERS:
            raise Refusal(f"row {row.number}: a party has at most {MAX_CHARACTERS} characters")
        names[name] = name
    return names


def _read_value(text: str, field: Field, delimiter: str, names: dict[str, str], where: str) -> Any:
    if field.kind == FLAG and text.casefold() in _TICKS:
        return True
    if field.kind == NUMBER and not field.many:
        text = _plain_number(text, delimiter, where)
    if field.kind == CHARACTER and fold(text) in map(fold, names):
        return text  # Even if it has a comma.
    return read_cell(text, field, where)


def _plain_number(text: str, delimiter: str, where: str) -> str:
    """Takes off what a cell's format adds, as in £10,000.00. Anything else stays, to be refused."""
    shape = r"([-+−]?)(\d+|[1-9]\d{0,2}([,.'’\s])\d{3}(?:\3\d{3})*)((?!\3)[.,]0{1,2})?"
    found = re.fullmatch(shape, text.strip("£$€ \u00a0\u202f").removeprefix("'"))
    if not found:
        return text
    sign, digits, mark, decimals = found.groups()
    plain = sign + re.sub(r"\D", "", digits)
    could_be_decimals = mark in (",", ".") and digits.count(mark) == 1 and not decimals
    if could_be_decimals and mark != _THOUSANDS.get(delimiter):
        raise Refusal(
            f"{where}: {quote(text)} is unclear, as {quote(mark)} may mark thousands or decimals: "
            f"write {plain} or {sign}{digits.split(mark)[0]}"
        )
    return plain


def _refuse_if_incomplete(
    sheet: dict[str, Any], row: Row, columns: dict[int, _Column], game: str
) -> None:
    places = {column.heading: at for at, column in columns.items()}
    for field in fields_of(game, "character"):
        if not field.required or field.name in sheet or field.twin in sheet:
            continue
        if field.name in places:
            raise Refusal(f"{_place(row, places[field.name], field.name)}: is empty")
        raise Refusal(f"row {row.number}: {field.name} is missing, and no column is called that")


def write_party(party: dict[str, Any]) -> str:
    """Writes a JSON party as CSV. Each row names the game, and the first has the shared values."""
    people, shared = party["characters"], party["shared"]
    columns = [
        column
        for column in _columns_of(party["game"]).values()
        if not (column.field.kept or column.field is _NOTES)
        or any(column.field.name in sheet for sheet in ([shared] if column.is_shared else people))
    ]
    rows: list[list[str | int | None]] = [[column.heading for column in columns]]
    for at, sheet in enumerate(people or [{}]):
        common = ({} if at else shared) | {"game": party["game"]}
        rows.append(
            [
                write_cell((common if is_shared else sheet).get(field.name), field)
                for _, field, is_shared in columns
            ]
        )
    return write_grid(rows)
