"""Ordinary play at a full table: a fight, checks with real dice, a look round, and quick rolls."""

from __future__ import annotations

from typing import TYPE_CHECKING

from dicetower.campaign.party import import_party
from dicetower.sim.cable import sync
from tests.support.heavy_session import full_table, play_through

if TYPE_CHECKING:
    from dicetower.db.database import Database
    from tests.support.button_driver import Player

GAMES = ("bastionland", "critical", "exp")
_CHECKS = {"bastionland": "Save", "critical": "Check", "exp": "Task"}
_READING_MS = 1600
_MOST_PRESSES = 40
_TURNS = 40
_TURNS_BETWEEN_SYNCS = 5
ACTIONS_IN_A_BOUT = 100


def sit_down(player: Player, database: Database, game: str) -> None:
    import_party(database, full_table(game), game)
    sync(player, database, move=True)
    player.restart()
    player.wait(2 * _READING_MS)


def play(player: Player, database: Database, game: str) -> None:
    player.menu("Party")
    player.press(*["down"] * 8, *["up"] * 8, "right", "down", "back")
    for real in ("Auto", "Auto", "Real", "Real") * 2:
        player.seek("down", r"^\w")
        player.press("ok")
        player.pick(_CHECKS[game])
        if "Dice" not in player.screen():
            player.press("right", "down", "ok")
        player.set("Dice", real)
        _roll(player)
    player.menu("Party", "Table", "Initiative")
    player.set("Dice", "Auto")
    _roll(player)
    for turn in range(_TURNS):
        if not player.text()[0].startswith("Round"):
            break
        _roll(player)
        if turn % _TURNS_BETWEEN_SYNCS == 0:
            sync(player, database)
    player.menu("History")
    player.press("down", "down", "ok", "back")
    player.menu("Undo last")
    player.press("ok")
    player.menu("Quick roll")
    player.press(*["ok"] * 4, "left", "up", "up", "right", "down", *["ok"] * 4)


def grind(player: Player, database: Database, actions: int) -> None:
    """Plays bouts of EXP: an attack and its undo, checks and quick rolls, each ending in a sync."""
    each = (ACTIONS_IN_A_BOUT - 2) // 2
    for _ in range(actions // ACTIONS_IN_A_BOUT):
        player.menu("Party", "Tansy", "Attack")
        play_through(player)
        player.menu("Undo last")
        player.press("ok")
        player.menu("Party", "Tansy", "Attribute")
        play_through(player)
        player.press(*["ok"] * (each - 1))
        player.menu("Quick roll")
        player.press(*["ok"] * each)
        sync(player, database)
        player.press("back")
        player.wait(_READING_MS)


def _roll(player: Player) -> None:
    """Plays a roll to its result. A real die's face is picked near the middle of its grid."""
    for _ in range(_MOST_PRESSES):
        if "Roll it" in player.screen() and "Roll" not in player.selected():
            player.press(*["right", "down"][: len(player.pressed) % 3])
            player.press(*["up"] * ("Roll" in player.selected()))
        player.press("ok")
        if player.large_type():
            break
    player.wait(_READING_MS)
    player.press("back")
