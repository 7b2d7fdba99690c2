"""A campaign of Critical that has been played for as long as is wanted.

Playing 100,000 entries takes minutes. So one fight is played by the rules, and each later episode
has a copy of its rows with new ids. Marks, and the ends of scenes, are recorded as usual.
"""

import time
from typing import Any

from dicetower.campaign import marks
from dicetower.campaign.campaign import Campaign
from dicetower.campaign.evenings import start_evening
from dicetower.campaign.reveals import REVEAL
from dicetower.campaign.samples import import_sample
from dicetower.campaign.scene_slots import now_at
from dicetower.db.database import Database, new_tag
from dicetower.db.log import LoggedEntry
from dicetower.db.schema import chain_hash
from dicetower.games.critical.toolkit.state import COMPONENT, COUNTER, SCENE
from dicetower.play.actions import find_action, play_action
from dicetower.play.conflicts import settle_all
from dicetower.play.params import read_params
from dicetower.play.roll import finish
from shared_rules.engine.play import Play
from shared_rules.engine.roll_action import ROLL
from shared_rules.protocol.packing import pack
from shared_rules.state.changes import apply, effects_between
from shared_rules.state.entry import DEVICE_LENGTH, RUN_LENGTH, Entry

EPISODE = 100  # Entries. An evening has two episodes.
_PCS = ("Rook", "Zoé", "Imre")
_ALARM = {"id": "alarm", "name": "Alarm"}


class LongLog:
    def __init__(self, database: Database) -> None:
        self.campaign = campaign = import_sample(database, "critical")
        self._sql = database.sql
        self._removed: dict[str, bytes] = {}
        with database.writing():
            self._mark(COUNTER, "add", _ALARM)
            for action in ("end-scene", "end-episode"):  # They leave the table as later ones will.
                play_action(campaign, action, {}, None)
            start, before = campaign.position(), campaign.table()
            _fight(campaign)
        self._foes = {key: pack(it) for key, it in campaign.table().items() if key not in before}
        self._entries = self._rows("entries WHERE position > ? ORDER BY position", start)
        self._conflicts = self._rows("conflicts")

    def grow_to(self, entries: int) -> None:
        with self.campaign.database.writing():
            while self.campaign.position() < entries:
                self._episode()
            # Only now, since the rules would read them all for each action.
            sheets = [(self.campaign.id, *each) for each in self._removed.items()]
            self._sql.executemany("INSERT OR IGNORE INTO sheets VALUES (?, ?, ?)", sheets)

    def _episode(self) -> None:
        campaign = self.campaign
        episode, _ = now_at(campaign.table())
        now = {"episode": episode}
        clue = {"id": new_tag(5), "name": f"Clue {episode}", "kind": "card", "text": "A wet ticket"}
        scenes = [{"scene": number, "title": f"Pier {episode}.{number}"} for number in (1, 2)]
        if episode % 2:
            start_evening(campaign, f"Night {episode // 2}")
        self._mark(SCENE, "plan", now | {"scenes": scenes}, secret=True)
        self._mark(COMPONENT, "add", clue | {"due": episode}, secret=True)
        self._mark(SCENE, "start", now | {"at": int(time.time() * 1000)}, secret=True)
        self._mark(SCENE, "show", now | scenes[0])
        self._mark(COMPONENT, "show", now | clue)
        play_action(campaign, "end-scene", {}, None)
        self._mark(SCENE, "show", now | scenes[1])
        self._copy_fight()
        self._mark(COUNTER, "step", _ALARM | {"by": 1 if episode % 2 else -1})
        self._mark(COMPONENT, "take-back", now | clue)
        self._mark(COMPONENT, "remove", clue, secret=True)
        play_action(campaign, "end-episode", {}, None)
        while campaign.position() % EPISODE:
            campaign.record(finish(Play(ROLL, {"expr": "2d6"}), {}, None))

    def _mark(self, kind: str, do: str, facts: dict[str, Any], secret: bool = False) -> None:
        marks.record(self.campaign, kind, facts | {"do": do}, secret=secret)

    def _copy_fight(self) -> None:
        run = self._entries[0]["id"][: DEVICE_LENGTH + RUN_LENGTH]
        names = {run: run[:DEVICE_LENGTH] + new_tag(RUN_LENGTH)}
        for foe, sheet in self._foes.items():
            names[foe] = new_tag(len(foe))
            self._removed[names[foe]] = sheet
        position = self.campaign.position()
        chained = self.campaign.hash_at(position) or b""
        for number, original in enumerate(self._entries, position + 1):
            row = _renamed(original, names)
            chained = chain_hash(chained, row["body"])
            self._insert("entries", row | {"position": number, "hash": chained})
        for original in self._conflicts:
            self._insert("conflicts", _renamed(original, names) | {"id": None})

    def _rows(self, source: str, *values: int) -> list[dict[str, Any]]:
        cursor = self._sql.execute(f"SELECT * FROM {source}", values)
        columns = [column[0] for column in cursor.description]
        return [dict(zip(columns, row, strict=True)) for row in cursor]

    def _insert(self, table: str, row: dict[str, Any]) -> None:
        blanks = ", ".join("?" * len(row))
        self._sql.execute(f"INSERT INTO {table} VALUES ({blanks})", list(row.values()))


def _renamed(row: dict[str, Any], names: dict[str, str]) -> dict[str, Any]:
    """Replaces ids with others of the same length, so that packed values stay whole."""
    copy = dict(row)
    for old, new in names.items():
        for column, value in copy.items():
            if isinstance(value, bytes):
                copy[column] = value.replace(old.encode(), new.encode())
            elif isinstance(value, str):
                copy[column] = value.replace(old, new)
    return copy


def _fight(campaign: Campaign) -> None:
    """Logs a fight in which two foes come and go, and everyone else ends as they began."""

    def play(action: str, **given: str) -> LoggedEntry:
        return play_action(campaign, action, given, None)

    before = campaign.table()
    play("add-foe", name="Thug", health="99")
    play("add-foe", name="Sniper", health="99", hidden="yes")
    for turn in range(5):
        for who in _PCS:
            play("check", who=who, skill="perception", difficulty="2")
            play("attack", who=who, target="Thug")
            play("attack", who=who, target="Thug")
        play("npc-attack", who="Thug", target=_PCS[turn % len(_PCS)])
        campaign.undo()
        secret = play("gm-roll")
        play("damage", who="Thug", amount="1")
        play("check", who="Imre", skill="knowledge", difficulty="3")
    marks.record(campaign, REVEAL, {"entry": secret.entry.id})
    _cross(campaign)
    play("remove", who="Thug")
    play("remove", who="Sniper")
    effects = effects_between(campaign.table(), before)
    changes = [["set", who, field, was] for who, field, _, was in effects if who in before]
    campaign.record(Entry("edit", {}, {}, [], changes))


def _cross(campaign: Campaign) -> None:
    """Logs a handheld's hit that conflicts with the laptop's edit, and settles the conflict."""
    action, table = find_action(campaign, "damage"), campaign.table()
    params = read_params(action, {"who": "Rook", "amount": "1"}, table)
    hit = finish(Play(action, params), table, None)
    campaign.sign(hit)
    after = dict(table)
    apply(after, hit.changes)
    campaign.record(Entry("edit", {}, {}, [], [["set", params["who"], "wounds", 2]]))
    campaign.append(hit.pack(), "Sam", effects_between(table, after))
    settle_all(campaign)
