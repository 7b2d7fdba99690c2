"""The campaigns on flash: what they are called, changing between them, and starting one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roller.store.opening import CAMPAIGNS, campaigns, switch
from roller.store.records import SHEET, VALUE, read_some
from roller.store.upkeep import save_table
from shared_rules.packing import unpack
from shared_rules.table.changes import effects_between
from shared_rules.table.entry import CAMPAIGN_LENGTH, Entry
from shared_rules.table.sheets import SHARED, read

if TYPE_CHECKING:
    from roller.store.shelf import Shelf

_UNNAMED = "Unnamed"


def describe(shelf: Shelf) -> list[tuple[str, str, int]]:
    """Each one's name and id, and how many of its entries wait for the laptop."""
    ledger = shelf.ledger
    found = [_as_stored(each) for each in campaigns() if each != shelf.campaign]
    if shelf.campaign:
        found.append((read(ledger.table, SHARED, "name", _UNNAMED), shelf.campaign, ledger.waiting))
    return sorted(found)


def _as_stored(campaign: str) -> tuple[str, str, int]:
    """From its checkpoint, without loading its sheets."""
    name, waiting, path = _UNNAMED, 0, f"{CAMPAIGNS}/{campaign}/table"
    records, offset = read_some(path, 0)
    while records:
        for _, kind, body in records:
            if kind == VALUE:
                waiting = unpack(body)["waiting"]
            elif kind == SHEET and body[1:2] == b"\x20":  # The shared sheet's empty id.
                name = unpack(body)[1].get("name", name)
        records, offset = read_some(path, offset)
    return name, campaign, waiting


def start(shelf: Shelf, game: str, stem: str) -> None:
    shelf.ledger.require_room()
    taken = [row[0] for row in describe(shelf)]
    name, number = stem, 1
    while name in taken:
        number += 1
        name = f"{stem} {number}"
    switch(shelf, shelf.source.tag(CAMPAIGN_LENGTH))
    sheet = {"game": game, "name": name}
    entry = shelf.sign(Entry("import", {}, {}, [], [["make", SHARED, sheet]]))
    shelf.record([(entry, effects_between({}, {SHARED: sheet}))])
    save_table(shelf.ledger)
