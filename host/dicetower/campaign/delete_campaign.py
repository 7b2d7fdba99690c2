"""Deletes a campaign, and brings it back from the copy that deleting keeps."""

from __future__ import annotations

import re
import sqlite3
from itertools import count
from typing import TYPE_CHECKING

from dicetower.campaign import catalog
from dicetower.db import json_settings
from dicetower.db.integrity import examine, layout
from dicetower.db.partial_backup import writing_partial
from dicetower.errors import Damaged
from shared_rules.errors import Refusal
from shared_rules.state.entry import Entry
from shared_rules.state.sheets import SHARED

if TYPE_CHECKING:
    from pathlib import Path

    from dicetower.campaign.campaign import Campaign
    from dicetower.db.database import Database

# A campaign's settings are its notes, and those that are named for it, such as unfinished/ID.
_ITS_SETTINGS = (
    "instr(name, 'npc/notes/' || :id || '/') = 1"
    " OR name NOT GLOB 'npc/*' AND substr(name, instr(name, '/') + 1) = :id"
)


def delete_campaign(campaign: Campaign) -> Path:
    """Deletes a campaign once a copy is safe, and returns the copy's path for `restore`."""
    database, key = campaign.database, {"id": campaign.id}
    parts = dict.fromkeys(_tables(), "campaign = :id")
    parts |= {"campaigns": "id = :id", "settings": _ITS_SETTINGS}
    with database.writing():
        assert database.path, "a database in memory has no folder for the copy"
        if catalog.by_id(database, campaign.id) is None:
            raise Refusal(f"{campaign.name} has been deleted already")
        path = _free_name(database.path.parent, campaign.name)
        with writing_partial(database, path) as copy:
            for table, where in parts.items():
                _copy_rows(database.sql, copy, table, where, campaign.id)
            copy.commit()
            if fault := examine(copy):  # It could never be restored.
                raise Damaged(database.path, fault)
        for table, where in parts.items():
            database.sql.execute(f"DELETE FROM {table} WHERE {where}", key)
        database.set_setting(catalog.DELETED + campaign.id, campaign.name)
        if database.setting("current") == campaign.id:
            database.forget_setting("current")
            for newest in catalog.campaigns(database)[-1:]:
                catalog.use(newest)
        json_settings.write_copy(database)
    return path


def restore_campaigns(database: Database, copy: sqlite3.Connection) -> list[str]:
    """Adds the campaigns of a partial backup, and returns their names. Call it while writing."""
    names = []
    for campaign_id, name, game in copy.execute("SELECT id, name, game FROM campaigns").fetchall():
        if known := catalog.by_id(database, campaign_id):
            raise Refusal(f"that campaign is here already, as {known.name}: delete it first")
        campaign = catalog.create(database, name, game, campaign_id)
        try:
            for table in _tables():
                _copy_rows(copy, database.sql, table, "campaign = :id", campaign_id)
        except sqlite3.IntegrityError:
            raise Refusal(
                f"another campaign has taken in some of the entries of {name}: delete that first"
            ) from None
        _copy_rows(copy, database.sql, "settings", _ITS_SETTINGS, campaign_id)
        if campaign.name != name:  # It was taken. Handhelds should show the new one too.
            campaign.record(Entry("edit", {}, {}, [], [["set", SHARED, "name", campaign.name]]))
        catalog.use(campaign)
        names.append(campaign.name)
    return names


def _tables() -> list[str]:
    """Lists the tables whose rows each belong to a campaign."""
    return [table for table, each in layout().items() if "campaign" in (x.name for x in each)]


def _copy_rows(
    source: sqlite3.Connection, target: sqlite3.Connection, table: str, where: str, campaign_id: str
) -> None:
    """Copies rows between databases, with new rowids, since the old ones may be taken."""
    columns = [column.name for column in layout()[table] if not column.is_rowid]
    names, blanks = ", ".join(columns), ", ".join("?" * len(columns))
    query = f"SELECT {names} FROM {table} NOT INDEXED WHERE {where} ORDER BY rowid"
    rows = source.execute(query, {"id": campaign_id})
    verb = "REPLACE" if table == "settings" else "INSERT"
    target.executemany(f"{verb} INTO {table} ({names}) VALUES ({blanks})", rows)


def _free_name(folder: Path, name: str) -> Path:
    words = "-".join(["deleted", *re.findall(r"\w+", name.lower()[:40])])
    paths = (folder / f"{words}-{number}.dicetower" for number in count(1))
    return next(path for path in paths if not path.exists())
