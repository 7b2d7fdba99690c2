"""The firmware under real MicroPython, compiled as it ships, on real littlefs.

The unix port has 64-bit pointers, so it needs more heap than a board for the same work.
docs/speed.md has the figures that tie these limits to a Pico's.
"""

import random
import shutil

import pytest
import recording
from recording import UNIX_PER_PICO, held_at_each_rest, replay

import scenes
from bench import playing
from dicetower.campaign.database import scratch_database
from dicetower.campaign.party import import_party
from dicetower.campaign.party_file import read_party_file
from dicetower.sim.cable import sync
from evening import play_evening
from parties import PARTIES
from shared_rules.games.declare import GAMES
from unix_port import Recorder

firmware = recording.firmware
BUDGET = 100_000
HELD = 138_000  # On a Pico.
KEYS = ["up", "down", "left", "right", "right", "ok", "ok", "ok"]
ROUNDS = 20


@pytest.fixture(scope="module")
def evening(tmp_path_factory):
    folder = tmp_path_factory.mktemp("evening")
    recorder, rng = Recorder(folder / "flash"), random.Random(5)
    with pytest.MonkeyPatch.context() as patch:  # The laptop's ids decide where the gaps fall.
        patch.setattr("os.urandom", rng.randbytes)
        patch.setattr("secrets.randbelow", rng.randrange)
        play_evening(recorder, folder)
    return recorder


def test_every_screen_has_the_same_pixels(micropython, firmware, tmp_path):
    recorder = Recorder(tmp_path / "flash")
    assert len(list(scenes.scenes(recorder, tmp_path))) > 30
    replay(micropython, firmware, recorder, tmp_path / "image")


def test_the_parts_and_the_self_test_do_the_same(micropython, firmware, tmp_path):
    """Here the heap is locked during each interrupt, as it is on a Pico."""
    recorder = Recorder(tmp_path / "flash")
    assert len(list(scenes.parts(recorder))) > 3
    recorder.menu("Quick roll")
    recorder.drop(3)
    recorder.turn(3)
    recorder.turn(-1)
    recorder.press("ok")
    for span_ms in (120_000, 480_000):
        recorder.wait(span_ms)
    recorder.turn(2)
    recorder.held = ("ok",)
    recorder.restart()
    recorder.press("right", "down")
    replay(micropython, firmware, recorder, tmp_path / "image")


@pytest.mark.parametrize(
    "text",
    [
        b'\xef\xbb\xbf{"flip": true}\r\n',
        b'{"flip": true',
        b'{"flip": true, "pins": {"ok": 3}',
        b'{"pins": {"ok": 25, "up": "x"}, "parts": [[]], "display": 1}',
        b"",
        b"\xff\xfe{",
        b"[" * 2000,
    ],
    ids=range(7),
)
def test_a_settings_file_means_the_same(micropython, firmware, tmp_path, text):
    files = shutil.copytree(firmware, tmp_path / "files")
    (tmp_path / "flash").mkdir()
    for folder in (files, tmp_path / "flash"):
        (folder / "board.json").write_bytes(text)
    replay(micropython, files, Recorder(tmp_path / "flash"), tmp_path / "image")


@pytest.mark.parametrize("game", GAMES)
def test_any_presses_give_the_same_pixels(micropython, firmware, tmp_path, game):
    rng, recorder = random.Random(game), Recorder(tmp_path / "flash")
    with scratch_database() as database:
        import_party(database, read_party_file(PARTIES / f"{game}.json"), game)
        sync(recorder, database)
        for turn in range(ROUNDS):
            recorder.menu("Party")
            recorder.press(*["down"] * rng.randrange(8))
            recorder.press(*(["right"] if turn % 4 == 0 else []), "ok")
            recorder.press(*["down"] * rng.randrange(14), *rng.choices(KEYS, k=14))
            recorder.press(*["back"] * 8)
    replay(micropython, firmware, recorder, tmp_path / "image")


def test_an_evening_holds_no_more_heap_than_stated(micropython, firmware, evening, tmp_path):
    held = replay(micropython, firmware, evening, tmp_path / "image", claim=BUDGET)
    assert held <= HELD * UNIX_PER_PICO


@pytest.mark.parametrize(
    "heap", [150_000, 185_000, 239_000], ids=["dropping code", "keeping code", "a Pico"]
)
def test_an_evening_finds_room_in_a_small_heap(micropython, firmware, evening, tmp_path, heap):
    replay(micropython, firmware, evening, tmp_path / "image", int(heap * UNIX_PER_PICO), heap)


def test_too_small_a_heap_is_noticed(micropython, firmware, evening, tmp_path):
    with pytest.raises(AssertionError, match=r"MemoryError|parts from CPython"):
        replay(micropython, firmware, evening, tmp_path / "image", heap=BUDGET)


def test_the_heap_does_not_grow_with_the_rolls(micropython, firmware, tmp_path):
    """A leak of one block for each action would come to 9 KB."""
    recorder, ends = Recorder(tmp_path / "flash"), []
    with scratch_database() as database:
        playing.sit_down(recorder, database, "exp")
        for _ in range(5):
            playing.grind(recorder, database, playing.ACTIONS_IN_A_BOUT)
            ends.append(len(recorder.seen) - 1)
    held = held_at_each_rest(micropython, firmware, recorder, tmp_path / "image")
    assert held[ends[-1]] - held[ends[1]] < 1500
