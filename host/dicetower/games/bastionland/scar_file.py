"""Reads an owner's copy of Electric Bastionland's Scars table, from JSON or a spreadsheet's CSV."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from dicetower.campaign.party import edit
from dicetower.campaign.party_file import parse_json, read_file, text_of
from dicetower.campaign.sheet_conversion import read_sheet
from dicetower.formats.csv_grid import read_grid
from dicetower.user_input import fold, quote, read_choice
from shared_rules.errors import Refusal
from shared_rules.games.bastionland.sheet import SCAR_TABLE
from shared_rules.protocol.packing import pack
from shared_rules.state.sheets import MAX_ITEMS, MAX_SHEET_BYTES, SHARED

if TYPE_CHECKING:
    from pathlib import Path

    from dicetower.campaign.campaign import Campaign
    from shared_rules.state.sheets import Sheet

_FILE = "the Scars file"
_COLUMNS = [field.name for field in SCAR_TABLE.options]
_JSON = re.compile(r"\s*([\[{]|/[/*]|```json)")  # With the slips that parse_json can name.
# Play adds these to the shared sheet, which has to fit with them too.
_IN_PLAY = {"debt": 999_999_999, "round": 999, "first": "npc"}


def read_scar_file(path: Path) -> list[Sheet]:
    return decode_scars(read_file(path))


def decode_scars(data: bytes) -> list[Sheet]:
    """Returns the entries in order of their numbers, or refuses the whole file."""
    text = text_of(data, _FILE)
    rows = _json_rows(text) if _JSON.match(text) else _csv_rows(text)
    if not rows:
        raise Refusal(f"{_FILE} has no entries")
    if len(rows) > MAX_ITEMS:
        raise Refusal(f"{_FILE} has {len(rows)} entries, and a table may have {MAX_ITEMS}")
    found: dict[int, tuple[str, Sheet]] = {}
    for where, row in rows:
        scar = read_sheet(row, SCAR_TABLE.options, {}, where)
        if scar["number"] in found:
            earlier = found[scar["number"]][0]
            raise Refusal(f"{where}: number {scar['number']} is already in {earlier}")
        if "raises" in scar and "dice" not in scar:
            raise Refusal(f"{where}: raises needs dice to roll")
        found[scar["number"]] = where, scar
    return [found[number][1] for number in sorted(found)]


def scars_of(campaign: Campaign) -> list[Sheet]:
    if campaign.game != "bastionland":
        raise Refusal(f"Scars belong to bastionland, and {campaign.name} plays {campaign.game}")
    return list(campaign.table()[SHARED].get(SCAR_TABLE.name, ()))


def load_scars(campaign: Campaign, scars: list[Sheet]) -> None:
    shared = campaign.table()[SHARED] | _IN_PLAY | {SCAR_TABLE.name: scars}
    if (excess := len(pack(shared)) - MAX_SHEET_BYTES) > 0:
        longest = max(scars, key=lambda scar: len(scar.get("text", "")))
        raise Refusal(
            f"{_FILE} is too wordy for a handheld: cut about {excess} letters in all "
            f"(the longest text is number {longest['number']}'s)"
        )
    edit(campaign, SHARED, {SCAR_TABLE.name: scars})


def _json_rows(text: str) -> list[tuple[str, Any]]:
    """A list of entries, bare or where a party file has it."""
    value = parse_json(text, _FILE)
    for key in ("shared", SCAR_TABLE.name):
        if isinstance(value, dict):
            value = value.get(key, value)
    if not isinstance(value, list):
        raise Refusal(f"{_FILE}: expected a list of entries in [brackets], found {quote(value)}")
    return [(f"entry {at}", row) for at, row in enumerate(value, 1)]


def _csv_rows(text: str) -> list[tuple[str, Any]]:
    """Reads the rows below the header, numbered as a spreadsheet shows them."""
    grid = read_grid(text, "number")
    if grid is None or "name" not in map(fold, grid.header.cells):
        raise Refusal(
            f"{_FILE} has no header row: it needs the columns number and name, "
            "and may have text, dice and raises"
        )
    header = _header(grid.header.cells, f"row {grid.header.number}")
    below = [(f"row {row.number}", row.cells) for row in grid.below]
    return [(where, _record(header, cells, where)) for where, cells in below]


def _header(cells: list[str], where: str) -> list[str]:
    header = [cell and read_choice(cell, _COLUMNS, f"{where}, column") for cell in cells]
    for name in _COLUMNS:
        if header.count(name) > 1:
            raise Refusal(f"{where}: there are two columns called {name}")
    return header


def _record(header: list[str], cells: list[str], where: str) -> dict[str, str]:
    record = {}
    for at, cell in enumerate(cells):
        if cell and not any(header[at : at + 1]):
            hint = "a text with the delimiter in it goes in quotation marks"
            raise Refusal(f"{where}: {quote(cell)} is under no heading; {hint}")
        if cell:
            record[header[at]] = cell
    if "number" in record:
        record["number"] = re.sub(r"[.,]0{0,2}$", "", record["number"])
    if "raises" in record:
        record["raises"] = re.sub(r"(?i)^max(imum)?[\s_]*", "", record["raises"])
    return record
