"""A sample party for each game."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from dicetower.campaign.party import import_party
from dicetower.campaign.party_file import read_party_file
from dicetower.user_input import read_choice
from shared_rules.engine.definitions import GAMES

if TYPE_CHECKING:
    from dicetower.campaign.campaign import Campaign
    from dicetower.db.database import Database

_NAMES = {
    "critical": "Night Shift",
    "bastionland": "The Debtors",
    "exp": "Salvage Run",
    "free": "The Old Mine",
}


def read_sample(game: str) -> tuple[str, Any]:
    """A name for the campaign, and the party."""
    game = read_choice(game, GAMES, "game")
    return _NAMES.get(game, game), read_party_file(Path(__file__).with_name(f"{game}.json"))


def import_sample(database: Database, game: str) -> Campaign:
    name, party = read_sample(game)
    return import_party(database, party, name)
