"""One seed's run: play and faults in any order, then calm until all are in step, then a verdict."""

from __future__ import annotations

import gc
import traceback
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple
from unittest.mock import patch

from dicetower.bridge import devices, registry
from dicetower.campaign import catalog
from dicetower.campaign.samples import import_sample
from mayhem import stored
from mayhem.chance import Broken, Chance, Trace
from mayhem.damage import damage_and_repair
from mayhem.laptop import Crash, Laptop
from mayhem.moves import Moves
from mayhem.syncing import Syncing
from mayhem.unit import BLANK, Build, Unit
from mayhem.verdict import Verdict, check_table
from mayhem.witness import Witness
from shared_rules.engine.definitions import GAMES
from shared_rules.errors import Refusal

if TYPE_CHECKING:
    from collections import Counter
    from collections.abc import Callable, Iterator

    from mayhem.unit import Image

_STEPS = 36
_MOST_CAMPAIGNS = 3
_MOST_ROUNDS = 6
_ROLES = ("gm", "player", "shared")
_MOVES = {"purse": 7, "action": 5, "undo": 4, "redo": 2, "secret": 3}
_MOVES |= {"edit": 1, "rename": 1, "roll": 1, "presses": 1}


class Outcome(NamedTuple):
    seed: int
    failure: str  # Empty if all was well.
    met: Counter[str]
    trace: list[str]


def run_seed(seed: int) -> Outcome:
    chance, trace, failure = Chance(seed), Trace(), ""
    with _seeded(chance):
        try:
            evening = Evening(GAMES[seed % len(GAMES)], chance, trace)
            with closing(evening.laptop.sql):
                evening.play()
                evening.finish()
        except Broken as broken:
            failure = str(broken)
        except Exception:
            failure = traceback.format_exc()
    return Outcome(seed, failure, trace.met, trace.lines)


@contextmanager
def _seeded(chance: Chance) -> Iterator[None]:
    stand_ins = {
        "os.urandom": chance.noise,
        "secrets.token_bytes": chance.noise,
        "secrets.randbelow": chance.below,
        "time.time": lambda: 1_800_000_000.0,
    }
    with ExitStack() as stack:
        for name, stand_in in stand_ins.items():
            stack.enter_context(patch(name, stand_in))
        gc.disable()  # Every start of a handheld makes garbage, and once at the end is quicker.
        stack.callback(gc.enable)
        yield


class Evening:
    """Each seed leaves some faults out, since one that is always there can hide another."""

    def __init__(self, game: str, chance: Chance, trace: Trace) -> None:
        self._chance = chance
        self._trace = trace
        self._witness = witness = Witness(trace)
        self._moves = Moves(chance, witness)
        self.laptop = Laptop(witness)
        cramped, radio = chance.one_in(2), chance.pick(("", "", "btstack", "nimble"))
        blocks = 18 + chance.below(3)  # The store keeps ten free.
        slots = 6 if cramped else 24  # The same in all three, whose flash may be cloned.
        self._units = []
        for label in "ABC":
            build = Build(120, chance.pick((4096, 1000)), radio, slots)
            if cramped and not chance.one_in(6):
                build = Build(blocks, chance.pick((200, 200, 400)), radio, slots)
            self._units.append(Unit(label, build, chance, trace, witness))
        self._syncing = Syncing(self.laptop, self._units, chance, trace, witness)
        self._sync_odds = chance.pick((6, 12, 24))  # Five in this many are broken off.
        self._copies: dict[Unit, Image] = {}
        import_sample(self.laptop.database, game)
        self.laptop.own_entries()
        for unit, role in zip(self._units, _ROLES, strict=True):
            self._syncing.meet(unit)
            self._assign(unit, role)
            self._syncing.sync(unit)
        self._backups = [self.laptop.back_up()]

    def play(self) -> None:
        chance = self._chance
        events: dict[Callable[[Unit], None], int] = {self._move: 14, self._sync: 22}
        events |= {self._move_at_laptop: 12, self._burst: chance.pick((4, 8, 20))}
        for event, weight in (
            (self._light_fuse, 5),
            (self._restart, 2),
            (self._wipe, 2),
            (self._clone, 3),
            (self._put_back, 4),
            (self._restore, 5),
            (self._damage, 3),
            (self._recast, 3),
            (self._change_campaign, 5),
            (self._delete_campaign, 1),
        ):
            events[event] = weight * chance.pick((0, 0, 1, 1, 3))
        self._syncing.damage = chance.pick((0, 40, 12))
        for _ in range(_STEPS):
            try:
                chance.weighted(events)(chance.pick(self._units))
            except Crash as crash:
                self._trace.meet(f"laptop crash at a {crash}")
                self.laptop.start_again()
                self._syncing.hang_up()
            self.laptop.own_entries()
            for unit in self._units:
                unit.check_faults()

    def _move(self, unit: Unit) -> None:
        self._moves.at_handheld(unit, self._chance.weighted(_MOVES))

    def _burst(self, unit: Unit) -> None:
        for _ in range(3 + self._chance.below(10)):
            self._moves.at_handheld(
                unit, self._chance.weighted(_MOVES | {"purse": 25, "undo": 14, "redo": 6})
            )

    def _move_at_laptop(self, unit: Unit) -> None:
        campaign = self.laptop.campaign(unit.store.campaign)
        if campaign and not self.laptop.sql.in_transaction:
            self._moves.at_laptop(campaign, self._chance.weighted(_MOVES | {"secret": 8}))
            self.laptop.own_entries()

    def _sync(self, unit: Unit) -> None:
        chance, line = self._chance, self._syncing.lines[unit]
        frame = 1 + chance.below(chance.pick((8, 20, 40)))
        other = chance.pick([each for each in self._units if each is not unit])
        meanwhile = {
            "rolled in a sync": partial(chance.pick((self._move, self._burst)), unit),
            "laptop played in a sync": partial(self._move_at_laptop, unit),
            "two syncs at once": partial(self._syncing.sync, other),
        }
        plan: dict[int, Callable[[], None]] = {}
        match chance.below(self._sync_odds):
            case 0 | 1:
                plan[frame] = line.pull
            case 2:
                plan[frame] = line.kill
            case 3:
                self.laptop.sql.fuse = 1 + chance.below(8)
            case 4:
                unit.memory.fuse = 1 + chance.below(8)
        if chance.one_in(3):
            name = chance.pick(list(meanwhile))
            plan[1 + chance.below(frame)] = partial(self._meanwhile, name, meanwhile[name])
        self._syncing.sync(unit, plan, bring=chance.one_in(6), adopt=chance.one_in(8))

    def _meanwhile(self, name: str, event: Callable[[], None]) -> None:
        if not self.laptop.sql.in_transaction:  # Another writer would have to wait.
            self._trace.meet(name)
            self._syncing.disturbed = True
            event()
            self._syncing.disturbed = True

    def _light_fuse(self, unit: Unit) -> None:
        unit.memory.fuse = 1 + self._chance.below(40)
        self._burst(unit)

    def _restart(self, unit: Unit) -> None:
        self._trace.meet("restart", unit.label)
        unit.power_cycle()

    def _overwrite(self, unit: Unit, image: Image, fault: str, where: str = "") -> None:
        self._trace.meet(fault, unit.label + where)
        self._witness.safe |= self.laptop.held()
        if image is not BLANK:  # The laptop matches one history to a repair for each board.
            self.laptop.unsure |= self.laptop.unnamed
        unit.overwrite(image)

    def _wipe(self, unit: Unit) -> None:
        self._overwrite(unit, BLANK, "wipe")

    def _clone(self, unit: Unit) -> None:
        original = self._chance.pick([each for each in self._units if each is not unit])
        if len(original.memory.sizes()) + 12 <= unit.memory.statvfs("")[2]:
            self._overwrite(unit, original.image(), "clone", f" from {original.label}")

    def _put_back(self, unit: Unit) -> None:
        if unit in self._copies:
            self._overwrite(unit, self._copies.pop(unit), "old flash put back")
        else:
            self._trace.say(f"{unit.label}'s flash is copied")
            self._copies[unit] = unit.image()

    def _restore(self, unit: Unit) -> None:
        if self._chance.one_in(2):
            self._trace.say(f"backup {len(self._backups)}")
            self._backups.append(self.laptop.back_up())
            return
        number = self._chance.below(len(self._backups))
        self._trace.meet("restore", f"of backup {number}")
        self.laptop.restore(self._backups[number])
        self._start_again()

    def _damage(self, unit: Unit) -> None:
        backup = self._backups[-1] if self._chance.one_in(3) else None
        damage_and_repair(self.laptop, backup, self._chance, self._trace)
        if not self.laptop.campaigns():
            import_sample(self.laptop.database, self._chance.pick(GAMES))
        self._start_again()

    def _start_again(self) -> None:
        self._syncing.hang_up()
        if self._trace.met["restore"]:  # A handheld's history may then be that of another log.
            self.laptop.unsure |= self.laptop.unnamed
        for each in self._units:
            each.hearsay |= stored.unsettled(each.memory.files)
        for each, image in self._copies.items():
            hearsay = image.hearsay | stored.unsettled(image.files)
            self._copies[each] = image._replace(hearsay=hearsay)

    def _recast(self, unit: Unit) -> None:
        self._assign(unit, self._chance.pick(_ROLES))
        self._trace.meet("new role")

    def _assign(self, unit: Unit, role: str) -> None:
        database, fuse = self.laptop.database, self.laptop.sql.fuse
        given = devices.Assignment(role=role, code="up,up,left,down" if role == "shared" else None)
        if role == "player":
            given.characters = list(devices.players_characters(database))[:1]
        self.laptop.sql.fuse = 0  # The run has to know whether it was committed.
        with suppress(Refusal):  # The party may have nobody to give.
            devices.assign(database, unit.chip.hex(), given)
            self._trace.say(f"{unit.label} is to be {role}")
            self.laptop.players -= {unit.chip}
            self.laptop.players |= {unit.chip} if role == "player" else set()
        self.laptop.sql.fuse = fuse

    def _change_campaign(self, unit: Unit) -> None:
        chance, known = self._chance, self.laptop.campaigns()
        begun = sum(each.action == "import" for each in self._witness.entries.values())
        fresh = begun < _MOST_CAMPAIGNS and chance.one_in(2)
        if chance.one_in(3):
            if fresh:
                import_sample(self.laptop.database, chance.pick(GAMES))
                self.laptop.own_entries()
            else:
                catalog.use(chance.pick(known))
            self._syncing.sync(unit, bring=True)
        elif fresh and unit.store.role() != "player":
            self._trace.meet("campaign started on a handheld", unit.label)
            self._moves.open_campaign(unit, chance.pick(GAMES))
        elif others := [each for each in unit.campaigns() if each != unit.store.campaign]:
            self._trace.meet("campaign switched", unit.label)
            self._moves.open_campaign(unit, chance.pick(others))

    def _delete_campaign(self, unit: Unit) -> None:
        chance, known = self._chance, self.laptop.campaigns()
        if len(known) > 1 and chance.one_in(2):
            campaign = chance.pick(known)
            self._trace.meet("campaign deleted on the laptop", campaign.id)
            self.laptop.delete(campaign)
            self._syncing.hang_up()
        elif unit.store.campaign:
            self._witness.safe |= self.laptop.held()
            self._moves.delete_campaign(unit, chance.pick(unit.campaigns()))

    def finish(self) -> None:
        self._trace.say("calm")
        laptop, units, witness = self.laptop, self._units, self._witness
        self._syncing.calm()
        for unit in units:
            unit.memory.fuse = 0
            unit.memory.blocks += 10  # A full one could not open its other campaigns.
            self._moves.open_campaign(unit, unit.store.campaign)  # It ends a roll in progress.
        for unit in units:
            self._syncing.sync(unit)
        if not laptop.rewound:  # Then no campaign has to be opened to be synced.
            Verdict(laptop, units, witness, Trace()).check_present()
        for _ in range(_MOST_ROUNDS):
            if not sum(map(self._catch_up, units)):
                break
        else:
            raise Broken("the syncing never ends")
        Verdict(laptop, units, witness, self._trace).check()
        for unit in units:
            self._check(unit)
        self._trace.say(f"bytes {[line.checksum for line in self._syncing.lines.values()]}")

    def _catch_up(self, unit: Unit) -> int:
        """Opens and syncs each campaign in which it is behind, and says how many those were."""
        behind, opening = 0, unit.module("handheld.storage.load")
        for campaign in self.laptop.campaigns():
            if campaign.id == unit.store.campaign:
                log = unit.store.log
            elif campaign.id in unit.campaigns():
                log = opening.open_log(campaign.id, False)
            else:
                continue
            veiled = bool(log.table.get("", {}).get("veiled"))
            level = log.hash == campaign.hash_at(campaign.position()) and not log.waiting
            if not level or veiled != (unit.store.role() == "player"):
                behind += 1
                self._moves.open_campaign(unit, campaign.id)
                self._syncing.sync(unit)
        return behind

    def _check(self, unit: Unit) -> None:
        known = registry.by_chip(self.laptop.database, unit.chip.hex())
        role = unit.store.role()
        if (
            not known
            or known.role != role
            or (unit.chip in self.laptop.players) > (role == "player")
        ):
            raise Broken(f"{unit.label} has the wrong role, {role}")
        if campaign := self.laptop.campaign(unit.store.campaign):
            check_table(unit, unit.table(), campaign)
        unit.power_cycle()
        for campaign in self.laptop.campaigns():
            if campaign.id in unit.campaigns():
                log = unit.module("handheld.storage.load").open_log(campaign.id)
                check_table(unit, log.table, campaign)
        unit.check_faults()
