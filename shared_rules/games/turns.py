"""Whose turn it is in a fight.

The shared sheet has the `round`, and `first` if the foes begin it. A character has the `turn`,
which is the last round that they acted in, and in some games an `initiative`. Both counts are
raised to a round, never stepped, so a turn that is ended on two devices ends once.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.table.sheets import SHARED, is_foe, present, read

if TYPE_CHECKING:
    from shared_rules.games.declare import Game
    from shared_rules.table.sheets import Table


def rank(table: Table, subject: str) -> int:
    """Lower goes earlier. Those of one rank share a turn, and go round the table."""
    sheet = table[subject]
    second = is_foe(sheet) != (read(table, SHARED, "first") == "npc")
    return -2 * int(sheet.get("initiative", 0)) + int(second)


def in_order(table: Table, subjects: list[str]) -> list[str]:
    ranked = sorted([(rank(table, subject), at) for at, subject in enumerate(subjects)])
    return [subjects[at] for _, at in ranked]


def waiting(game: Game, table: Table) -> tuple[int, list[str]]:
    """The round and those who have yet to act in it, in order; (0, []) outside a fight."""
    now = read(table, SHARED, "round", 0)
    if not now:
        return 0, []
    able = in_order(table, [each for each in present(table) if game.able(table[each])])
    left = [each for each in able if table[each].get("turn", 0) < now]
    if left and len(left) < len(able) and not [1 for each in able if "initiative" in table[each]]:
        # By sides: once the second has answered the first, whoever held back has missed out.
        first, last = rank(table, able[0]), rank(table, able[-1])
        if rank(table, left[-1]) < last and [
            1 for each in able if each not in left and rank(table, each) == first
        ]:
            left = []
    return (now, left) if left or not able else (now + 1, able)
