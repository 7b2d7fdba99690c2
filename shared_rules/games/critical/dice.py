"""The game's own dice, whose faces a campaign may change, and the Hero tokens."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.dice.die import Die
from shared_rules.state.sheets import SHARED, read

if TYPE_CHECKING:
    from shared_rules.engine.pending_changes import PendingChanges
    from shared_rules.state.sheets import Table

FACES = {12: "X 0 0 1 1 1 1 2 2 2 3 3", 8: "1 2 3 4 5 6 7 8", 6: "X X skull flame target target"}
MAX_TOKENS = 4
MAX_DICE = 20


def die_of(table: Table, sides: int, label: str = "") -> Die:
    words = read(table, SHARED, f"d{sides}_faces", FACES[sides])
    faces = [word if word > "A" else int(word) for word in words.split()]
    ordinary = read(table, SHARED, "ordinary_dice", False)
    return Die(f"c{sides}", label, () if words == FACES[8] else tuple(faces), ordinary)


def earn_token(pending: PendingChanges) -> None:
    if read(pending.table, SHARED, "hero_tokens", 0) >= MAX_TOKENS:
        pending.flags.append("token_lost")
    pending.change("add", SHARED, "hero_tokens", 1, 0, MAX_TOKENS)
