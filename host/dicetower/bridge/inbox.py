"""Takes a handheld's entries into the log, each exactly once."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from dicetower.campaign import notices
from dicetower.campaign.values import read_text
from shared_rules.packing import unpack
from shared_rules.table.entry import unpack_entry

if TYPE_CHECKING:
    from dicetower.campaign.campaign import Campaign
    from shared_rules.table.changes import Effect


class Inbox:
    """What has come since the handheld was last told that the laptop has it all."""

    def __init__(self, campaign: Campaign, origin: str) -> None:
        self.ids: set[str] = set()
        self.fields: set[tuple[str, str]] = set()  # Those that the handheld changed by itself.
        self.new = 0
        self.set_aside = 0
        self._campaign = campaign
        self._origin = origin

    def take(self, records: list[bytes]) -> None:
        """They are committed when this returns."""
        if records:
            with self._campaign.database.writing():
                for record in records:
                    self._take(record)

    def _take(self, record: bytes) -> None:
        campaign = self._campaign
        try:
            body, announced = _read(record)
            entry = unpack_entry(body)
        except ValueError:
            self._set_aside(notices.UNREADABLE, record)
            return
        self.fields.update((effect[0], effect[1]) for effect in announced or ())
        known = campaign.body_of(entry.id)
        if not entry.id or entry.campaign not in ("", campaign.id):
            self._set_aside(notices.UNREADABLE, record)
        elif known not in (None, body):
            self._set_aside(notices.CLASH, record)
        else:
            self.ids.add(entry.id)
            if known is None:
                campaign.append(body, self._origin, announced)
                self.new += 1

    def _set_aside(self, kind: str, record: bytes) -> None:
        self.set_aside += notices.keep(self._campaign.database, self._origin, kind, record)


def campaign_started(records: list[bytes], campaign_id: str) -> tuple[str, str] | None:
    """The campaign's name and game, if the entry that began it is among these."""
    for record in records:
        with suppress(ValueError):
            entry = unpack_entry(_read(record)[0])
            match entry.action, entry.campaign == campaign_id, entry.changes:
                case "import", True, [["make", "", {"name": name, "game": str(game)}], *_]:
                    return read_text(name, "name"), read_text(game, "game")
    return None


def _read(record: bytes) -> tuple[bytes, list[Effect] | None]:
    match unpack(record):
        case [bytes(body), None, *_]:
            return body, None
        case [bytes(body), list(effects), *_] if all(map(_is_effect, effects)):
            return body, effects
    raise ValueError("not a record")


def _is_effect(row: Any) -> bool:
    return isinstance(row, list) and len(row) == 4 and type(row[0]) is type(row[1]) is str
