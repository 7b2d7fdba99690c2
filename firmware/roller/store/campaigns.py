"""The campaigns on flash: what they are called, starting one, and renaming one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roller.store.ends import remove_slots
from roller.store.opening import closed_ledgers, open_ledger, switch
from roller.store.records import OWN, encode
from roller.store.upkeep import save_table
from shared_rules.refusal import Refusal
from shared_rules.table.changes import effects_between
from shared_rules.table.entry import CAMPAIGN_LENGTH, Entry
from shared_rules.table.sheets import SHARED, read

if TYPE_CHECKING:
    from roller.store.ledger import Ledger
    from roller.store.shelf import Shelf


def describe(shelf: Shelf) -> list[tuple[str, str, int]]:
    """Each one's name and id, and how many of its entries wait for the laptop."""
    found = [_row(each) for each in closed_ledgers(shelf.ledger)]
    return sorted(found + ([_row(shelf.ledger)] if shelf.campaign else []))


def _row(ledger: Ledger) -> tuple[str, str, int]:
    name = read(ledger.table, SHARED, "name", "Unnamed")
    return name, ledger.journal.folder[-CAMPAIGN_LENGTH:], ledger.waiting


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


def check_name(shelf: Shelf, name: str, campaign: str = "") -> None:
    """Refuses a name that is empty, or that any campaign but this one has."""
    if not name:
        raise Refusal("it cannot be empty")
    for taken, other, _ in describe(shelf):
        if other != campaign and taken.lower() == name.lower():
            raise Refusal("there is already a campaign called " + taken)


def rename(shelf: Shelf, campaign: str, name: str) -> None:
    """Logs the name as an edit, so that it syncs. The campaign need not be the open one."""
    check_name(shelf, name, campaign)
    shelf.ledger.require_room()
    closed = campaign != shelf.campaign
    ledger = open_ledger(campaign, False) if closed else shelf.ledger
    old = read(ledger.table, SHARED, "name")
    if old is None:
        raise Refusal("that campaign has no party yet. Sync it first")
    if old == name:
        return
    entry = Entry("edit", {}, {}, [], [["set", SHARED, "name", name]])
    shelf.author.sign(entry, campaign, ledger.position)
    effects = [[SHARED, "name", old, name]]
    ledger.take_in(ledger.append(encode(OWN, [entry.pack(), effects], entry)), entry, effects)
    if closed:
        shelf.ledger.visited = None
        shelf.outdate_hello()
        remove_slots(ledger.journal)
