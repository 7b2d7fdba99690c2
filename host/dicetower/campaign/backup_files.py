"""Finds the automatic backups in a data folder, and the NPCs and notes that they hold."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from dicetower.campaign import restore_npcs
from dicetower.db import json_settings

if TYPE_CHECKING:
    from pathlib import Path

    from dicetower.db.database import Database

_NAME = re.compile(r"automatic-([0-9]+)-([0-9]{4}-[0-9]{2}-[0-9]{2})\.dicetower")


def list_automatic_backups(folder: Path) -> list[Path]:
    """Lists the automatic backups, newest first."""
    return [path for _, _, path in numbered_backups(folder)]


def numbered_backups(folder: Path) -> list[tuple[int, str, Path]]:
    """Lists each backup's number, day and path. They go by number, as a clock can go back."""
    found = (_NAME.fullmatch(path.name) for path in folder.glob("automatic-*"))
    return sorted(((int(x[1]), x[2], folder / x[0]) for x in found if x), reverse=True)


def last_library(folder: Path) -> dict[str, str]:
    """Returns the rows of the library and the notes, from their copy or the newest good backup."""
    found = map(
        restore_npcs.rows_in_file, (folder / json_settings.COPY, *list_automatic_backups(folder))
    )
    return next((rows for rows in found if rows is not None), {})


def recover_library(database: Database, folder: Path) -> restore_npcs.Kept:
    """Adds the notes and NPCs that a rebuilt database lacks. Call it while writing."""
    return restore_npcs.add_missing(database, last_library(folder))
