"""Reads and imports the sample party in a game's package."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from dicetower.campaign.party import import_party
from dicetower.campaign.party_file import read_party_file
from dicetower.game_hooks import folder_of, hooks_for
from dicetower.user_input import read_choice
from shared_rules.engine.definitions import GAMES, load

if TYPE_CHECKING:
    from dicetower.campaign.campaign import Campaign
    from dicetower.db.database import Database


def read_sample(game: str) -> tuple[str, Any]:
    """Returns a name for the campaign, and the party. A game with no sample has an empty one."""
    game = read_choice(game, GAMES, "game")
    path = folder_of(game) / "sample.json"
    party = read_party_file(path) if path.is_file() else {"game": game, "characters": []}
    return hooks_for(game).sample_name or load(f"games.{game}.about").TITLE, party


def import_sample(database: Database, game: str) -> Campaign:
    name, party = read_sample(game)
    return import_party(database, party, name)
