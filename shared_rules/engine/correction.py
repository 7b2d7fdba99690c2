"""Turns a finished roll back into a roll in progress, so that a face can be corrected."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.dice.die import CARRIED, DROPPED
from shared_rules.engine.play import Play
from shared_rules.errors import Refusal
from shared_rules.protocol.packing import pack
from shared_rules.state.entry import Entry

if TYPE_CHECKING:
    from shared_rules.engine.definitions import Action
    from shared_rules.state.sheets import Table


def reopen(action: Action, entry: Entry, table: Table) -> Play:
    """Returns an entry as a Play. Refuses unless `table` gives the same result again."""
    dice = [die[:2] + [die[2] & ~DROPPED | CARRIED] + die[3:] for die in entry.dice]
    play = Play(action, entry.params, dice)
    try:
        again = play.advance(table)
    except Refusal:
        again = None
    if isinstance(again, Entry):
        again.id = entry.id
        again.name_newcomers()
    if not isinstance(again, Entry) or _facts(again) != _facts(entry):
        raise Refusal("the sheets have changed since that roll. Undo it, and roll again")
    # Nothing says what a die that an earlier correction left over was for, so it stays unused.
    play.purposes = [False if each is None else each for each in play.purposes]
    return play


def _facts(entry: Entry) -> bytes:
    return pack([entry.result, entry.changes])
