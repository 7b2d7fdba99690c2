"""Counts the faces in a campaign's log: every die that was thrown, once."""

from __future__ import annotations

import threading
from collections import Counter, defaultdict
from typing import TYPE_CHECKING, Any, NamedTuple

from dicetower.campaign.campaign import LAPTOP
from dicetower.campaign.player_visibility import PlayersCampaign
from dicetower.errors import StorageError
from dicetower.stats.fairness.die_owners import owners_of
from dicetower.stats.fairness.die_tests import die_tested_by
from dicetower.stats.fairness.past_fields import PastFields
from shared_rules.dice.die import CARRIED, DROPPED, SOURCE_MASK
from shared_rules.protocol.packing import pack, unpack
from shared_rules.state.entry import DEVICE_LENGTH, EVERYONE, unpack_entry

if TYPE_CHECKING:
    from dicetower.campaign.campaign import Campaign
    from dicetower.stats.fairness.bins import Faces
    from shared_rules.dice.die import Face
    from shared_rules.state.entry import Entry

CHARACTER, FOES, DEVICE = range(3)
# Any other mark says that the number is not one die's face: a total, or the highest of several.
_PLAIN = SOURCE_MASK | DROPPED | CARRIED
# All that the players' log asks of a sheet in deciding whether they may read an entry.
_SECRECY_FIELDS = ("name", "removed", "hidden", "weakness", "revealed")
_ROWS = (
    "SELECT position, body, effects, origin FROM entries"
    " WHERE campaign = ? AND position > ? ORDER BY position"
)


class DiceGroup(NamedTuple):
    """Dice that are counted together. `name` is that of a tested die, in lower case."""

    kind: int | str
    faces: Faces
    source: int
    name: str | None
    owner: tuple[int, str]
    secret: bool


class Counts(NamedTuple):
    groups: dict[DiceGroup, Counter[Face]]
    origins: dict[str, str]  # What each device was last called.
    names: dict[str, str]  # Each tested die's name, as it was first written.


class _Tally:
    """Counts a log's faces as it grows.

    With `secrets`, it counts only what is in the players' log.
    """

    def __init__(self, game: str, secrets: dict[str, list[Any]] | None) -> None:
        self.secrets = secrets
        self._game = game
        self._players: PlayersCampaign | None = None
        self.position = 0
        self.hash: bytes | None = b""
        self.counts = Counts(defaultdict(Counter), {}, {})
        self._past = PastFields(game)
        self._packed_fields = [pack(field) for field in self._past.fields]
        self._typos: dict[str, set[int]] = {}  # By entry, the places of its mistyped dice.

    def catch_up(self, campaign: Campaign) -> None:
        self._players = None if self.secrets is None else PlayersCampaign(campaign)
        # Not campaign.log: unpacking every entry's effects would take twice as long.
        rows = campaign.database.sql.execute(_ROWS, (campaign.id, self.position))
        for position, body, effects, origin in rows:
            try:
                entry = unpack_entry(body)
                done = (
                    unpack(effects)
                    if any(field in effects for field in self._packed_fields)
                    else []
                )
            except ValueError as error:
                cause = f"the database is damaged at entry {position}: {error}"
                raise StorageError(cause) from error
            if done:
                self._past.note(position, entry, done)
            if entry.dice:
                self._add(entry, origin)
            elif type(place := entry.params.get("typo")) is int:
                self._correct(campaign, entry.undoes() or "", place, position)
            self.position = position
        self.hash = campaign.hash_at(self.position)

    def _add(self, entry: Entry, origin: str) -> None:
        fresh = [at for at, (_, _, marks, *_) in enumerate(entry.dice) if not marks & CARRIED]
        if entry.abandoned() and len(fresh) < len(entry.dice):
            del fresh[:1]  # A correction that was given up: the face that it replaced still stands.
        self._count(entry, origin, fresh, 1)
        self._count(entry, origin, list(self._typos.get(entry.id, ())), -1)

    def _correct(self, campaign: Campaign, entry_id: str, place: int, position: int) -> None:
        """Takes a mistyped die off the count.

        After a restore, its roll may not have arrived yet.
        """
        places = self._typos.setdefault(entry_id, set())
        target = campaign.find(entry_id)
        if place not in places and target and target.position < position:
            self._count(target.entry, target.origin, [place], -1)
        places.add(place)

    def _count(self, entry: Entry, origin: str, places: list[int], step: int) -> None:
        if not places or (self._players and not self._players.find(entry.id)):
            return
        device = LAPTOP if origin == LAPTOP else entry.id[:DEVICE_LENGTH]
        self.counts.origins[device] = origin
        if name := die_tested_by(entry):
            self.counts.names.setdefault(name.casefold(), name)
            name = name.casefold()
        owners = owners_of(entry, self._game, self._past)
        for place in places:
            die = entry.dice[place] if 0 <= place < len(entry.dice) else []
            if len(die) != 3:
                continue
            kind, face, marks = die
            if marks & ~_PLAIN:
                continue
            faces = self._past.faces(entry, kind)
            if faces is None or face not in faces:
                continue
            who = owners[place]
            owner = (CHARACTER, who) if who else (DEVICE, device)
            if self._past.read(entry, who, "side") == "npc":
                owner = FOES, ""
            secret = entry.audience != EVERYONE or bool(self._past.read(entry, who, "hidden"))
            group = DiceGroup(kind, faces, marks & SOURCE_MASK, name, owner, secret)
            self.counts.groups[group][face] += step


_known: dict[tuple[str, bool], _Tally] = {}
_counting = threading.Lock()


def _secrets(campaign: Campaign) -> dict[str, list[Any]]:
    return {who: list(map(sheet.get, _SECRECY_FIELDS)) for who, sheet in campaign.table().items()}


def _still_holds(tally: _Tally, campaign: Campaign, secrets: dict[str, list[Any]] | None) -> bool:
    """Whether a tally can be continued.

    A restore, edit, undo or redo can change what it counted.
    """
    if campaign.hash_at(tally.position) != tally.hash or secrets != tally.secrets:
        return False
    return secrets is None or not any(each.entry.target() for each in campaign.log(tally.position))


def count_faces(campaign: Campaign, *, players: bool = False) -> Counts:
    """Returns the counts. A process reads each entry once, so a page can ask after every roll."""
    with _counting, campaign.database.reading():
        tally = _known.pop((campaign.id, players), None)  # One that fails partway is not kept.
        secrets = _secrets(campaign) if players else None
        if tally is None or not _still_holds(tally, campaign, secrets):
            tally = _Tally(campaign.game, secrets)
        tally.catch_up(campaign)
        _known[campaign.id, players] = tally
        groups, origins, names = tally.counts
        standing = {group: faces for group, thrown in groups.items() if (faces := +thrown)}
        return Counts(standing, dict(origins), dict(names))
