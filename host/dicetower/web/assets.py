"""Locates the scripts and styles of the pages, and those that each game adds."""

from __future__ import annotations

import mimetypes
from pathlib import Path

from dicetower.game_hooks import folder_of
from shared_rules.engine.definitions import GAMES

STATIC = Path(__file__).with_name("static")


def static_folders() -> dict[str, Path]:
    """Returns each folder that the tracker serves, by its URL, with the longer URLs first."""
    games = {f"/static/games/{game}": folder_of(game) / "static" for game in GAMES}
    return {url: folder for url, folder in games.items() if folder.is_dir()} | {"/static": STATIC}


def game_asset_url(game: str, name: str) -> str | None:
    """Returns the URL of a file in a game's `static` folder, or None if it has no such file."""
    exists = (folder_of(game) / "static" / name).is_file()
    return f"/static/games/{game}/{name}" if exists else None


def name_media_types() -> None:
    """Sets the types of scripts and styles, which Windows's registry often has wrong."""
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
