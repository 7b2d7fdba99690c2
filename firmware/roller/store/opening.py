"""Reads flash at boot, and when the handheld changes campaign."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from micropython import const

from roller.store.ends import find_ends, remove_slots, start_file
from roller.store.files import load, make_folder, save
from roller.store.ledger import FULL, NOTED, Full, Ledger
from roller.store.records import DAMAGED, HEARD, MARK, OWN, size_of
from shared_rules.packing import unpack
from shared_rules.refusal import Refusal
from shared_rules.table.entry import CAMPAIGN_LENGTH, lengthen, unpack_entry

if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from roller.store.shelf import Shelf

_FORMAT = const(3)
_SWITCH_BYTES = const(20 * 1024)  # For a checkpoint, a folder, the settings and a first table.
_SETTINGS = const("data/settings")
_SPARE = const("data/spare")
CAMPAIGNS = "data/campaigns"
_UNJOINED = const("data/campaigns/_")
DELETED = "data/campaigns/-"  # A campaign's folder, while its files are being removed.


def campaigns() -> list[str]:
    return sorted([name for name in os.listdir(CAMPAIGNS) if is_id(name)])


def is_id(name: str) -> bool:
    plain = [char for char in name if char <= "z" and (char.isalpha() or char.isdigit())]
    return len(plain) == len(name) == CAMPAIGN_LENGTH


def read_settings() -> dict[str, Any]:
    found, damaged = load(_SETTINGS, {})
    settings: dict[str, Any] = found or load(_SPARE, {})[0] or {}
    settings["damaged"] = damaged or bool(settings and not found)
    if settings.get("format", _FORMAT) > _FORMAT:
        raise Refusal("This handheld's data is from newer firmware. Update the firmware.")
    # Its spare must then be written again too, or older firmware might overlook the slots.
    settings["older"] = settings.get("format", _FORMAT) < _FORMAT
    make_folder("data")
    make_folder(CAMPAIGNS)
    if size_of(DELETED) >= 0:
        from roller.store.deleting import clear_deleted

        clear_deleted()
    if "campaign" not in settings:  # With its settings lost, it still finds its rolls.
        settings["campaign"] = (campaigns() + [""])[0]
    settings["faults"] = load("data/faults", {})[0] or []
    return settings


def save_settings(shelf: Shelf, campaign: str, spare: bool = True) -> None:
    """The spare keeps a shared handheld locked if the settings are damaged.

    It has no seed, which would repeat old dice, and so no device, whose ids might repeat too.
    """
    settings = {"format": _FORMAT, "campaign": campaign, "identity": shelf.identity}
    if spare:
        save(_SPARE, settings)
    settings["device"], settings["chip"] = shelf.author.device, shelf.chip
    settings["seed"] = shelf.source.next_seed()
    save(_SETTINGS, settings)


def open_ledger(campaign: str, whole: bool = True) -> Ledger:
    """Unless `whole`, the characters stay on flash, as there may not be room for two tables."""
    folder = CAMPAIGNS + "/" + campaign if campaign else _UNJOINED
    if size_of(folder) < 0 and size_of(_UNJOINED) >= 0:
        os.rename(_UNJOINED, folder)  # Its rolls join its first campaign with it.
    make_folder(folder)
    ledger = Ledger(folder)
    note, ledger.damaged = load(folder + "/table", ledger.table, whole)
    if size_of(folder + "/gap") >= 0:
        from roller.store.gap import open_gap

        open_gap(ledger)
    if ledger.damaged and note and not note["confirmed"]:
        note = None  # No laptop has had a hand in the table, so its own log can mend it.
    if note:
        ledger.saved, ledger.habits.rows = note["end"], note["habits"]
        ledger.habits.targets = note.get("targets", {})
        for name in NOTED.split():
            setattr(ledger, name, note[name])
    elif ledger.gap_end:
        from roller.store.gap import enact_gap

        enact_gap(ledger)
    ledger.damaged |= find_ends(ledger.journal)
    _replay(ledger)
    if ledger.damaged or (ledger.position and not note):
        ledger.position, ledger.hash, ledger.damaged = 0, b"", True  # It is then sent the table.
    if ledger.saved > ledger.journal.end:
        # The newest records have been lost, and their cursors must not be used again.
        ledger.journal.end, ledger.damaged = ledger.saved, True
        start_file(ledger.journal)
    return ledger


def closed_ledgers(ledger: Ledger) -> Iterator[Ledger]:
    """Those of the other campaigns, one at a time."""
    for campaign in campaigns():
        if CAMPAIGNS + "/" + campaign != ledger.journal.folder:
            yield open_ledger(campaign, False)


def _replay(ledger: Ledger) -> None:
    for cursor, kind, body in ledger.journal.after(ledger.saved):
        if kind == OWN:
            packed, effects = unpack(lengthen(body))[:2]
            ledger.take_in(cursor, unpack_entry(packed), effects)
        elif kind == HEARD:
            ledger.heard = unpack(body)[2]
        elif kind == MARK:
            ledger.take_mark(unpack(body))
        elif kind == DAMAGED:
            ledger.damaged = True


def switch(shelf: Shelf, campaign: str) -> None:
    """The campaign that is left stays on flash, with a checkpoint that says how it stands."""
    from roller.store.upkeep import free_bytes, save_table

    if shelf.campaign and free_bytes(shelf.ledger) < _SWITCH_BYTES:
        from roller.store.space import make_room

        make_room(shelf.ledger)
        if free_bytes(shelf.ledger) < _SWITCH_BYTES:
            raise Full(FULL)
    if shelf.ledger.unsaved_mark:
        shelf.ledger.append(b"")
    if shelf.campaign:
        if shelf.ledger.saved < shelf.ledger.journal.end:
            save_table(shelf.ledger)
        remove_slots(shelf.ledger.journal)
        make_folder(CAMPAIGNS + "/" + campaign)
    save_settings(shelf, campaign)
    shelf.campaign = campaign
    shelf.ledger.table.clear()  # There may not be room for two.
    shelf.ledger = open_ledger(campaign)
