"""Reads a campaign's sheets.

Everyone who was ever removed leaves a sheet with their name, so in a long campaign these are
nearly all of them. They are unpacked once, and again only when an entry has changed them.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from shared_rules.protocol.packing import unpack

if TYPE_CHECKING:
    from dicetower.campaign.campaign import Campaign
    from shared_rules.state.sheets import Table

_WORTH_KEEPING = 50  # Sheets.
_MOST_TO_CATCH_UP = 200  # Entries.
_SHEETS = "SELECT id, body FROM sheets WHERE campaign = ?"


class _Known(NamedTuple):
    position: int
    hash: bytes | None  # A restored backup or a rolled-back write leaves another log.
    table: Table
    live: set[str]  # The sheets that are read every time.


_known: dict[str, _Known] = {}  # By campaign. Threads share the values, so these never change.


def read_table(campaign: Campaign) -> Table:
    """In the order of the ids. Raises ValueError if a sheet is damaged."""
    sql = campaign.database.sql
    with campaign.database.reading():
        query = "SELECT count(*) FROM sheets WHERE campaign = ?"
        (count,) = sql.execute(query, (campaign.id,)).fetchone()
        if count < _WORTH_KEEPING:
            return _read_all(campaign)
        position = campaign.position()
        table, read = _caught_up(campaign, position)
        if len(table) != count:
            table = read = _read_all(campaign)
        live = {subject for subject, sheet in read.items() if "removed" not in sheet}
        _known[campaign.id] = _Known(position, campaign.hash_at(position), table, live)
    return dict(table)


def _read_all(campaign: Campaign) -> Table:
    rows = campaign.database.sql.execute(_SHEETS, (campaign.id,))
    return {subject: unpack(body) for subject, body in rows}


def _caught_up(campaign: Campaign, position: int) -> tuple[Table, Table]:
    """The table, and the part of it that had to be read. Both are empty if nothing is known."""
    known = _known.get(campaign.id)
    if (
        known is None
        or position - known.position > _MOST_TO_CATCH_UP
        or campaign.hash_at(known.position) != known.hash
    ):
        return {}, {}
    query = "SELECT effects FROM entries WHERE campaign = ? AND position > ?"
    news = campaign.database.sql.execute(query, (campaign.id, known.position))
    changed = {effect[0] for (effects,) in news for effect in unpack(effects)}
    table, read = dict(known.table), {}
    for subject in known.live | changed:
        rows = campaign.database.sql.execute(f"{_SHEETS} AND id = ?", (campaign.id, subject))
        if row := rows.fetchone():
            read[subject] = unpack(row[1])
        else:
            table.pop(subject, None)
    has_newcomers = any(subject not in table for subject in read)
    table |= read
    return dict(sorted(table.items())) if has_newcomers else table, read
