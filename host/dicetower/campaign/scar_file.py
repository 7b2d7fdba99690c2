"""Reads an owner's copy of Electric Bastionland's Scars table, from JSON or a spreadsheet's CSV."""

from __future__ import annotations

import csv
import io
import json
import re
from typing import TYPE_CHECKING, Any

from dicetower.campaign.party import edit
from dicetower.campaign.party_file import MAX_FILE_BYTES, decode_party, read_file
from dicetower.campaign.sheets import read_sheet
from dicetower.campaign.values import fold, quote, read_choice
from shared_rules.games.bastionland.sheet import SCAR_TABLE
from shared_rules.packing import pack
from shared_rules.refusal import Refusal
from shared_rules.table.sheets import MAX_ITEMS, MAX_SHEET_BYTES, SHARED

if TYPE_CHECKING:
    from pathlib import Path

    from dicetower.campaign.campaign import Campaign
    from shared_rules.table.sheets import Sheet

_FILE = "the Scars file"
_COLUMNS = [field.name for field in SCAR_TABLE.options]
_DELIMITERS = ",;\t|"
_JSON = re.compile(r"\s*([\[{]|/[/*]|```json)")  # With the slips that decode_party can name.
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# Play adds these to the shared sheet, which has to fit with them too.
_IN_PLAY = {"debt": 999_999_999, "round": 999, "first": "npc"}


def read_scar_file(path: Path) -> list[Sheet]:
    return decode_scars(read_file(path))


def decode_scars(data: bytes) -> list[Sheet]:
    """The entries in order of their numbers, or a Refusal of the whole file."""
    text = _text(data)
    rows = _json_rows(data) if _JSON.match(text) else _csv_rows(text)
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


def _text(data: bytes) -> str:
    if len(data) > MAX_FILE_BYTES:
        raise Refusal(f"{_FILE} is larger than {MAX_FILE_BYTES:,} bytes")
    if data.startswith(_WORKBOOKS):
        raise Refusal(f"{_FILE} is a workbook or an archive: save the sheet as CSV")
    for encoding in (json.detect_encoding(data), "cp1252"):
        try:
            text = data.decode(encoding).rstrip("\x1a").lstrip("\ufeff")
        except UnicodeDecodeError:
            continue
        if not text.strip():
            raise Refusal(f"{_FILE} is empty")
        return text
    raise Refusal(f"{_FILE} is not text in UTF-8, UTF-16 or Windows-1252")


def _json_rows(data: bytes) -> list[tuple[str, Any]]:
    """A list of entries, bare or where a party file has it."""
    value = decode_party(data, _FILE)
    for key in ("shared", SCAR_TABLE.name):
        if isinstance(value, dict):
            value = value.get(key, value)
    if not isinstance(value, list):
        raise Refusal(f"{_FILE}: expected a list of entries in [brackets], found {quote(value)}")
    return [(f"entry {at}", row) for at, row in enumerate(value, 1)]


def _csv_rows(text: str) -> list[tuple[str, Any]]:
    """Rows are numbered as a spreadsheet shows them. Those above the header are a title."""
    hint = re.match(r'"?sep=(.)"?\s*?[\r\n]', text)
    for delimiter in hint[1] if hint else _DELIMITERS:
        rows, fault = _split(text, delimiter)
        for top, cells in enumerate(rows):
            if {"number", "name"} <= {fold(cell) for cell in cells}:
                if fault:
                    raise Refusal(f"row {len(rows) + 1}: {fault}")
                header = _header(cells, f"row {top + 1}")
                below = [(f"row {at}", row) for at, row in enumerate(rows[top + 1 :], top + 2)]
                return [(where, _record(header, row, where)) for where, row in below if any(row)]
    raise Refusal(
        f"{_FILE} has no header row: it needs the columns number and name, "
        "and may have text, dice and raises"
    )


def _split(text: str, delimiter: str) -> tuple[list[list[str]], str]:
    """The rows up to the first that cannot be read, and what is wrong with that one."""
    rows = []
    lines = io.StringIO(text, newline="")
    try:
        for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True):
            rows.append([cell.strip() for cell in row])
    except (csv.Error, ValueError):
        return rows, "a quotation mark is not closed where its cell ends, or a cell is endless"
    return rows, ""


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
