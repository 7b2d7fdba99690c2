"""Seeded mutation of real messages, and a watch on memory."""

import copy
import tracemalloc
from contextlib import contextmanager, suppress

import pytest
from several_handhelds import give, quick_rolls

from dicetower.bridge.requests import Wire
from dicetower.bridge.sync_session import SyncSession
from dicetower.db.database import scratch_database
from dicetower.sim.cable import Cable
from shared_rules.protocol.packing import pack, unpack
from tests.support.simulated_pair import Laptop, WatchedPlayer

ODDITIES = [None, True, False, 0, 1, -1, 7, 2**30, 2**62, -(2**62), "", "name", "\x1b[2J"]
ODDITIES += ["é" * 300, b"", b"\xff" * 9, [], [[]], [None, None], ["undo", 3], {}, {"": {}}]
ODDITIES += [{"name": 5}]


@contextmanager
def holding_at_most(limit):
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < limit
    finally:
        tracemalloc.stop()


def mutated(rng, value):
    """One part of it is changed, which may lie inside packed bytes."""
    if isinstance(value, bytes) and rng.random() < 0.9:
        with suppress(ValueError):
            return pack(mutated(rng, unpack(value)))
    if not (isinstance(value, list | tuple | dict) and value and rng.random() < 0.93):
        return copy.deepcopy(rng.choice(ODDITIES))
    changed = dict(value) if isinstance(value, dict) else list(value)
    # Large parts have more to go wrong in them.
    keys = list(changed) if isinstance(changed, dict) else range(len(changed))
    (key,) = rng.choices(keys, [len(pack(changed[each])) ** 0.5 for each in keys])
    if rng.random() < 0.1:
        del changed[key]
    else:
        changed[key] = mutated(rng, changed[key])
    return changed


class Recorder(Wire):
    def __init__(self, handheld):
        super().__init__(Cable(handheld), (0.0,))
        self.calls = []

    def call(self, verb, **args):
        self.calls.append((verb, args, super().call(verb, **args)))
        return self.calls[-1][2]


def eventful_sync(folder, database):
    """Every verb, a gap, a closed campaign, and news in each direction."""
    player = WatchedPlayer(folder, 21 * 4096)
    laptop = Laptop(database, player)
    laptop.start("bastionland")
    player.hit("Bailiff", "Ada", 3)
    player.menu("Campaigns", "New: Free play")
    player.do("Table", "Add foe")
    while not player.stored().log.given_up:
        quick_rolls(player, 50)
    player.do("Foe 1", "Damage")
    player.menu("Undo last")
    player.press("ok", "ok")
    player.stored().keep_fault("An error")
    give(laptop, player, name="Otter", gauge=True)
    laptop.edit("Zoé", pounds=3)
    image = database.sql.serialize()
    wire = Recorder(player)
    session = SyncSession(wire, database)
    campaign = session.sync()
    session.read_battery()
    laptop.edit("Zoé", pounds=4)
    session.sync(move=True)
    session.sync()
    wire.call("sheets", after=0)
    assert campaign.position() > 100
    return player, image, wire.calls


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    with scratch_database() as database:
        return eventful_sync(tmp_path_factory.mktemp("fuzzing"), database)
