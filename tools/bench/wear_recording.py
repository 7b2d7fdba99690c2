"""A long evening at a full table, recorded so that its erases can be counted on real littlefs."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from dicetower.bridge.sync_session import SyncSession
from dicetower.campaign.party import edit, import_party
from dicetower.campaign.sheet_conversion import ids_by_name
from dicetower.db.database import scratch_database
from dicetower.sim.cable import Cable, sync
from shared_rules.protocol.packing import unpack
from shared_rules.state.entry import lengthen, unpack_entry
from tests.support.heavy_session import full_table, play_through
from tests.support.unix_port import Recorder

if TYPE_CHECKING:
    from pathlib import Path

_CHECKS = {"bastionland": "Save", "critical": "Check", "exp": "Task"}
_TURNS = 20
_MOST_NPC_ATTACKS = 3  # In a round of Critical, or its heroes would not last the evening.
_CHECKS_IN_A_SCENE = 7
_QUICK_ROLLS = 4
_LAPTOP_EDITS = 2
_QUIET_MS = 1600
_STURDY = {"hp": 60, "hps": 200, "health": 14}
_FRAME_BYTES = 8


class Hit(NamedTuple):
    """The bytes of an attack that harms its target."""

    stored: int
    wire: int  # What it adds to a reply, framing included.
    reply: int  # A whole reply that has nothing else to bring.


def _sturdy_table(game: str) -> dict[str, Any]:
    """8 PCs and 12 NPCs who can last the evening."""
    party = full_table(game)
    for character in party["characters"]:
        character |= {field: value for field, value in _STURDY.items() if field in character}
    return party


class WearRecording(Recorder):
    """Records scenes, each a round of a fight, then checks, then quick rolls.

    One in `real_every` of the attacks and checks has real dice, or none if that is 0. If it is
    `synced`, a laptop confirms each roll at once, and edits two sheets in each scene.
    """

    keeps_code = True

    def __init__(
        self, folder: Path, game: str, scenes: int, *, synced: bool, real_every: int
    ) -> None:
        super().__init__(folder)
        self.results: list[int] = []  # For each roll, which of its screens followed the press.
        self.hits: list[Hit] = []
        self._wire_bytes = 0
        self._game, self._synced, self._real_every = game, synced, real_every
        with scratch_database() as database:
            self._campaign = import_party(database, _sturdy_table(game), game)
            sync(self, database, move=True)
            self.began = len(self.seen)  # How many of its screens came before the evening.
            self.restart()
            self._wire = Cable(self).wire()
            self._laptop = SyncSession(self._wire, database)
            self._pause()
            for _ in range(scenes):
                self._fight()
                self._checks()
                self._other_rolls()

    def _fight(self) -> None:
        self.menu("Party")
        if self._game != "critical" or not self.text()[0].startswith("Round"):
            self.pick("Table", "Initiative")
            self._roll(real=False)
            self.press("back")
        attacked = ["Target  ◀ - ▶"]  # Nobody is not a target either.
        npc_attacks = 0
        for _ in range(_TURNS):
            while self.selected().startswith("Due"):
                play_through(self)
                self._rolled()
                self.press("back")
            self.press("ok")
            npc_attacks += "NPC attack" in self.screen()
            if npc_attacks > _MOST_NPC_ATTACKS:
                self.pick("End turn")
                self.set("Whole side", "Yes")
                self.press("ok")
                self._pause()
                return
            self.pick("NPC attack" if "NPC attack" in self.screen() else "Attack")
            self.seek("down", "^Target")
            for _ in range(_TURNS):  # Bastionland lets each be attacked once in a turn.
                if self.selected() in attacked:
                    self.press("right")
            attacked.append(self.selected())
            self._roll(real=self._due_for_real_dice())
            self.press("back")

    def _checks(self) -> None:
        self.menu("Party")
        for _ in range(_CHECKS_IN_A_SCENE):
            self.press("down")
            self.seek("down", r"^(?!Table|.*Out)[▶✓]?\w")
            self.press("ok")
            self.pick(_CHECKS[self._game])
            if "Dice" not in self.screen():
                self.press("right", "down", "ok")
            self._roll(real=self._due_for_real_dice())
            self.press("back")

    def _other_rolls(self) -> None:
        self.menu("Quick roll")
        for _ in range(_QUICK_ROLLS):
            self.press("ok")
            self._rolled()
        seated = sorted(ids_by_name(self._campaign.table()).items())
        for name, subject in seated[: _LAPTOP_EDITS * self._synced]:
            edit(self._campaign, subject, {"name": name.swapcase()})
            self._pause()

    def _due_for_real_dice(self) -> bool:
        return bool(self._real_every) and len(self.results) % self._real_every == 0

    def _roll(self, *, real: bool) -> None:
        self.set("Dice", "Real" if real else "Auto")
        if real:
            self.press("ok")
            while not self.large_type():
                self.press(*["right"] * (len(self.pressed) % 3), "ok")
        else:
            play_through(self)
        self._rolled()

    def _rolled(self) -> None:
        self.results.append(len(self.seen) - 3)  # The button has gone down, waited and come up.
        campaign_log = self.interpreter.main["app"]._store.log
        body = next(campaign_log.journal.after(campaign_log.last_own))[2]
        packed, effects = unpack(lengthen(body))
        entry = unpack_entry(packed)
        hurt = any(subject not in ("", entry.actor) for subject, *_ in effects)
        reply = self._pull() if self._synced else 0
        self._pause()
        if self._synced and entry.action == "attack" and hurt:
            self.hits.append(Hit(len(body) + _FRAME_BYTES, reply - self._pull(), reply))

    def _pull(self) -> int:
        """Pulls new entries, and returns the bytes that the handheld sends in answer."""
        self.board.port.receive()  # Its nudge.
        self._wire_bytes = 0
        self._wire.call("pull")
        return self._wire_bytes

    def talk(self, data: bytes) -> bytes:
        answer = super().talk(data)
        self._wire_bytes += len(answer)
        return answer

    def _pause(self) -> None:
        if self._synced:
            self._laptop.sync()
        self.wait(_QUIET_MS)
