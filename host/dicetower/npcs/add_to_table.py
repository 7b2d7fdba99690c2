"""Brings copies of an NPC to the table, as the entry that the game's own `add-foe` would make."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from dicetower.campaign.campaign import game_of
from dicetower.campaign.gm_notes import read_notes, write_notes
from dicetower.game_hooks import hooks_for
from dicetower.npcs import library
from dicetower.npcs.parse_count import read_order
from dicetower.npcs.reset import sheet_for
from dicetower.play.actions import find_action, record
from dicetower.user_input import fold
from shared_rules.engine.add_remove import add_characters, free_names, next_name
from shared_rules.engine.definitions import ONCE
from shared_rules.engine.pending_changes import PendingChanges
from shared_rules.protocol.packing import pack
from shared_rules.state.entry import Entry
from shared_rules.state.roster import forget_removed
from shared_rules.state.sheets import seated, wielded

if TYPE_CHECKING:
    from dicetower.campaign.campaign import Campaign
    from dicetower.db.log import LoggedEntry
    from shared_rules.engine.definitions import Action
    from shared_rules.state.sheets import Sheet, Table

HANDHELD_TABLE_BYTES = 4000  # The firmware's MAX_TABLE_BYTES, which the laptop cannot import.


def add_order(campaign: Campaign, order: str, *, hidden: bool = False) -> LoggedEntry:
    with campaign.database.writing():
        count, npc = read_order(order, library.everyone(campaign.database, game_of(campaign).name))
        return add(campaign, npc.values, npc.notes, count, hidden=hidden)


def add(
    campaign: Campaign, values: Any, notes: str, count: int = 1, *, hidden: bool = False
) -> LoggedEntry:
    """Adds copies of an NPC from its party-file values, each with the notes."""
    action = find_action(campaign, "add-foe")
    sheet, notes = sheet_for(campaign.game, values), read_notes(notes)
    with campaign.database.writing():
        pending = PendingChanges(campaign.table())
        names = _names(pending.table, sheet["name"], count, hidden)
        if hooks_for(campaign.game).groups_copies and count > 1:
            taken = [fold(pending.table[each].get("group", "")) for each in seated(pending.table)]
            sheet["group"] = names[0] if fold(sheet["name"]) in taken else sheet["name"]
        facts = add_characters(pending, names, sheet | {"hidden": hidden})
        params = _params(action, sheet) | {"count": count} | ({"hidden": True} if hidden else {})
        logged = record(campaign, Entry(action.name, params, facts, [], pending.changes))
        for subject in _newcomers(logged):
            write_notes(campaign, subject, notes)
    return logged


def extras(campaign: Campaign, logged: LoggedEntry) -> dict[str, Any]:
    """Returns the new sheets' ids and any warning, to go with the entry's usual JSON."""
    return {"sheets": _newcomers(logged), "warning": _warning(campaign)}


def _newcomers(logged: LoggedEntry) -> list[str]:
    return [subject for operation, subject, *_ in logged.entry.changes if operation == "make"]


def _warning(campaign: Campaign) -> str | None:
    """Returns a warning if the sheets have outgrown a handheld, unless the GM has none."""
    table = campaign.table()
    forget_removed(table)
    size = len(pack(table))
    if size <= HANDHELD_TABLE_BYTES:
        return None
    from dicetower.bridge import registry  # Slow to load, and seldom needed here.

    if not registry.everyone(campaign.database):
        return None
    return (
        f"The sheets now take {size:,} bytes, and a handheld has room for {HANDHELD_TABLE_BYTES:,}."
        " None can be sent the party until you undo this or remove someone."
    )


def _names(table: Table, name: str, count: int, hidden: bool) -> list[str]:
    name = next_name(table, name, hidden) if count == 1 else name
    return free_names(table, {"name": name, "count": count, "hidden": hidden}, name)


def _params(action: Action, sheet: Sheet) -> dict[str, Any]:
    """Returns the parameters that `add-foe` would have had, as its form starts from the last."""
    damage = next((weapon.get("damage") for weapon in wielded(sheet)), None)
    known = sheet | {"weapon": damage, "damage": damage}
    asked = [param.name for param in action.params if param.when != ONCE]
    return {name: known[name] for name in asked if known.get(name) is not None}
