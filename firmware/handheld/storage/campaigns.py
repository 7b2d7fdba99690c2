"""The campaigns on flash: what they are called, starting one, and renaming one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from handheld.storage.checkpoints import save_table
from handheld.storage.journal_bounds import remove_slots
from handheld.storage.load import closed_logs, open_log
from handheld.storage.records import OWN, encode
from handheld.storage.switching import switch
from shared_rules.errors import Refusal
from shared_rules.state.changes import effects_between
from shared_rules.state.entry import CAMPAIGN_LENGTH, Entry
from shared_rules.state.sheets import SHARED, read

if TYPE_CHECKING:
    from handheld.storage.campaign_log import CampaignLog
    from handheld.storage.device_store import DeviceStore


def describe(store: DeviceStore) -> list[tuple[str, str, int]]:
    """Returns each campaign's name and id, and how many of its entries wait for the laptop."""
    found = [_row(each) for each in closed_logs(store.log)]
    return sorted(found + ([_row(store.log)] if store.campaign else []))


def _row(log: CampaignLog) -> tuple[str, str, int]:
    name = read(log.table, SHARED, "name", "Unnamed")
    return name, log.journal.folder[-CAMPAIGN_LENGTH:], log.waiting


def start(store: DeviceStore, game: str, stem: str) -> None:
    store.require_room()
    taken = [row[0] for row in describe(store)]
    name, number = stem, 1
    while name in taken:
        number += 1
        name = f"{stem} {number}"
    switch(store, store.source.tag(CAMPAIGN_LENGTH))
    sheet = {"game": game, "name": name}
    entry = store.sign(Entry("import", {}, {}, [], [["make", SHARED, sheet]]))
    store.record([(entry, effects_between({}, {SHARED: sheet}))])
    save_table(store.log)


def check_name(store: DeviceStore, name: str, campaign: str = "") -> None:
    """Refuses a name that is empty, or that any campaign but this one has."""
    if not name:
        raise Refusal("it cannot be empty")
    for taken, other, _ in describe(store):
        if other != campaign and taken.lower() == name.lower():
            raise Refusal("there is already a campaign called " + taken)


def rename(store: DeviceStore, campaign: str, name: str) -> None:
    """Logs the name as an edit, so that it syncs. The campaign need not be the open one."""
    check_name(store, name, campaign)
    store.require_room()
    closed = campaign != store.campaign
    log = open_log(campaign, False) if closed else store.log
    old = read(log.table, SHARED, "name")
    if old is None:
        raise Refusal("that campaign has no party yet. Sync it first")
    if old == name:
        return
    entry = Entry("edit", {}, {}, [], [["set", SHARED, "name", name]])
    store.author.sign(entry, campaign, log.position)
    effects = [[SHARED, "name", old, name]]
    log.apply_entry(store.append(encode(OWN, [entry.pack(), effects], entry), log), entry, effects)
    if closed:
        store.log.visited = None
        store.outdate_hello()
        remove_slots(log.journal)
