"""Where a handheld starts: in the roll that was cut off, in the fight, or on the quick roll.

A player's starts at the party, where `ok` is their character's actions. With `ok` held down,
the self-test opens on top.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from roller.keys import OK
from roller.screens.base import CLOSE, go
from roller.store.unfinished import cut_off
from shared_rules.dice.die import DROPPED
from shared_rules.games.play import Play
from shared_rules.table.sheets import SHARED, read

if TYPE_CHECKING:
    from collections.abc import Iterator

    from roller.desk import Desk
    from roller.keys import OK
from roller.screens.base import Route


def first_routes(desk: Desk) -> Iterator[Route]:
    """The game is loaded after the first, if that needs it."""
    entry, state = cut_off(desk.shelf.ledger) or (None, [])
    if entry and entry.dice:
        desk.unfinished = entry  # Whatever goes wrong from here on, its dice are logged.
    table = desk.table()
    playing = read(table, SHARED, "round") or (desk.guard and desk.guard.solo and table)
    testing = entry and entry.action == "mark-die"
    if entry and state and not testing:
        playing = entry.action != "roll"
    yield go("party" if playing else "quick")
    action = desk.action(entry.action) if entry and state else None
    if entry and action:
        dice = [[die[0], die[1], die[2] & ~DROPPED] + die[3:] for die in entry.dice]
        play = Play(action, entry.params, dice)
        real, play.purposes, desk.series = state[:3]
        yield go("rolling", play, real, CLOSE, 0)
    elif testing:
        yield go("testing", state[0])
    elif entry:
        desk.abandon()
    if desk.shelf.ledger.damaged:
        desk.shelf.keep_fault("Stored data was damaged. What could be read has been kept.")
        yield go("notice", "Damaged", ["Some stored data could not be read. Sync to mend it."])
    if desk.board.faults:
        fault = "In board.json, " + "; ".join(desk.board.faults) + "."
        desk.shelf.keep_fault(fault + " The defaults are used instead.")
        yield go("notice", "Settings", [fault])
    if desk.board.buttons.held(OK):
        yield go("selftest")
