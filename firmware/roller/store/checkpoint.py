"""A table as it stood at one place in the journal: its sheets, and last a note of that place.

It is put together in a draft and then renamed, so a power cut leaves the old one or the new.
"""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from roller.store.records import DAMAGED, SHEET, VALUE, encode, read_file, scan, write_file
from shared_rules.packing import unpack

if TYPE_CHECKING:
    from typing import Any

    from shared_rules.table.sheets import Table

_NAME = "/table"
OWN_DRAFT = "/table.new"
LAPTOP_DRAFT = "/table.sent"


def draft(path: str, sheets: Table, first: bool) -> None:
    with open(path, "wb" if first else "ab") as file:
        for subject, sheet in sheets.items():
            file.write(encode(SHEET, [subject, sheet]))


def commit(folder: str, name: str, note: dict[str, Any]) -> None:
    write_file(folder + name, encode(VALUE, note), "ab")
    os.rename(folder + name, folder + _NAME)


def load(folder: str, table: Table) -> tuple[dict[str, Any] | None, bool]:
    """Fills the table with what can be read. Returns the note, and whether there was damage."""
    note, damaged = None, False
    for _, kind, body in scan(read_file(folder + _NAME)):
        if kind == SHEET:
            subject, sheet = unpack(body)
            table[subject] = sheet
        elif kind == VALUE:
            note = unpack(body)
        elif kind == DAMAGED:
            damaged = True
    return note, damaged or (note is None and bool(table))
