"""Checks that each amount that was added to a purse counts once, unless it is undone."""

from __future__ import annotations

from itertools import product
from typing import TYPE_CHECKING

from shared_rules.state.entry import DEVICE_LENGTH
from shared_rules.state.sheets import SHARED, read
from tests.support.sync_simulation.decisions import Broken
from tests.support.sync_simulation.expected import PURSES

if TYPE_CHECKING:
    from dicetower.campaign.campaign import Campaign
    from shared_rules.state.entry import Entry


def check_purses(campaign: Campaign, present: list[Entry], refused: list[Entry]) -> None:
    """Checks each purse's total. `present` has the entries that have to count, oldest first.

    `refused` are the undos and redos of which the laptop has said that they may not have counted.
    """
    places = {each.entry.id: each.position for each in campaign.log() if each.instead != []}
    named: dict[str, list[Entry]] = {}
    for entry in present:
        if (target := entry.target()) and entry not in refused:
            named.setdefault(target, []).append(entry)
    undone = {target: _is_undone(each, places) for target, each in named.items()}
    # Where one undo or redo of an entry counted and another was reported, either may prevail.
    undone |= {x: None for each in refused if (x := each.target()) in named}
    for purse in PURSES:
        amounts = {
            entry.id: change[3]
            for entry in present
            for change in entry.changes
            if change[:3] == ["add", SHARED, purse] and entry.action != "gap"
        }
        total = sum(amounts[each] for each in amounts if undone.get(each, False) is False)
        # A party that was copied from a handheld starts with something.
        total += sum(x.changes[0][2].get(purse, 0) for x in present if x.action == "import")
        extras = product(*((0, amounts[x]) for x in amounts if undone.get(x, False) is None))
        excess = read(campaign.table(), SHARED, purse, 0) - total
        if excess not in map(sum, extras):
            alike = [each for each in amounts if amounts[each] == abs(excess)]
            raise Broken(f"{purse} of {campaign.id} is out by {excess}, as by {alike}")


def _is_undone(entries: list[Entry], places: dict[str, int]) -> bool | None:
    """Returns whether an entry stands undone, or None if a gap hides the order of its undos."""
    if all(each.id in places for each in entries):
        return bool(max(entries, key=lambda each: places[each.id]).undoes())
    if len({each.action for each in entries}) == 1:
        return bool(entries[0].undoes())
    if len({each.id[:DEVICE_LENGTH] for each in entries}) == 1:
        return bool(entries[-1].undoes())
    return None
