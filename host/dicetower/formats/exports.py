"""Exports the party and the log as files, for the GM or for the players."""

from __future__ import annotations

import codecs
import json
import re
import time
from typing import TYPE_CHECKING, Any

from dicetower.campaign import player_visibility
from dicetower.campaign.entry_json import Reporter
from dicetower.campaign.gm_notes import export_with_notes
from dicetower.campaign.party import export_party
from dicetower.formats.csv_grid import write_grid
from dicetower.formats.party_csv import write_party
from dicetower.user_input import UNPRINTABLE
from shared_rules.dice.die import HIGHEST
from shared_rules.dice.names import thrown_name

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from dicetower.campaign.campaign import Campaign

_LOG_COLUMNS = (
    *("position", "time", "origin", "action", "title", "verdict", "why", "changed", "outcome"),
    *("total", "damage", "dice", "flags", "secret", "undone", "notes", "id"),
)
_CHUNK_BYTES = 1 << 18
_UNPRINTABLE_IN_LINE = re.compile(UNPRINTABLE.pattern + "(?<!\n)")


def party_of(campaign: Campaign, *, players: bool) -> dict[str, Any]:
    """Returns the party file's values. The GM's copy has the GM's notes."""
    if players:
        return export_party(campaign, player_visibility.players_table(campaign.table()))
    return export_with_notes(campaign)


def log_of(campaign: Campaign, *, players: bool) -> Iterator[dict[str, Any]]:
    """Returns each entry's JSON. Read the result within one `database.reading()`."""
    if players:
        return map(
            player_visibility.players_reporter(campaign).report,
            player_visibility.players_log(campaign),
        )
    return map(Reporter(campaign).report, campaign.log())


def party_text(campaign: Campaign, form: str, *, players: bool) -> str:
    party = party_of(campaign, players=players)
    return write_party(party) if form == "csv" else _json(party) + "\n"


def log_text(campaign: Campaign, form: str, *, players: bool) -> Iterator[str]:
    """Yields the file's text, an entry at a time. Read it within one `database.reading()`."""
    reports = log_of(campaign, players=players)
    if form == "csv":
        yield write_grid([_LOG_COLUMNS])
        yield from (write_grid([_log_row(report)]) for report in reports)
        return
    yield "["
    for at, report in enumerate(reports):
        yield "," * bool(at) + _json([report])[1:-2]  # Indented as an item, without the brackets.
    yield "\n]\n"


def as_file(text: str | Iterable[str], form: str) -> Iterator[bytes]:
    """Encodes a text, or its pieces, in chunks that are worth a write."""
    # Excel reads CSV as UTF-8 only if it starts with a byte-order mark.
    chunk = bytearray(codecs.BOM_UTF8 if form == "csv" else b"")
    for piece in [text] if isinstance(text, str) else text:
        chunk += piece.encode()
        if len(chunk) >= _CHUNK_BYTES:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk)


def _json(value: Any) -> str:
    # An entry from a later version may hold bytes, which JSON lacks.
    text = json.dumps(value, ensure_ascii=False, indent=2, default=bytes.hex)
    return _UNPRINTABLE_IN_LINE.sub(lambda odd: f"\\u{ord(odd[0]):04x}", text)


def _log_row(report: dict[str, Any]) -> list[str | int | None]:
    when = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(report["received"]))
    values = report | {"time": when, "dice": [_die(die) for die in report["dice"]]}
    return [_cell(values.get(column)) for column in _LOG_COLUMNS]


def _cell(value: Any) -> str | int | None:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return "; ".join(map(str, value))
    return value if value is None or isinstance(value, int) else str(value)


def _die(die: dict[str, Any]) -> str:
    shown = f"{die.get('count', '')}d{die['sides']} {die.get('face', die.get('total'))}"
    if "highest_of" in die:
        pool = thrown_name([die["sides"], die["face"], HIGHEST, list(die["highest_of"])])
        shown = f"{pool}: {die['face']}"
    return f"{shown} ({die['source']}{'' if die['counted'] else ', not counted'})"
