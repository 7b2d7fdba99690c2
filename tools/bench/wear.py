"""What rolls cost the handheld's flash, on real littlefs, and how many bytes an attack takes."""

from __future__ import annotations

import tempfile
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from bench.table_row import Line, percentile
from bench.wear_recording import WearRecording
from dicetower.bundle.build import compile_firmware
from tests.support.ordinary_play import GAMES
from tests.support.programs import MICROPYTHON_ADVICE, find_micropython
from tests.support.unix_port import install, run_micropython

if TYPE_CHECKING:
    from collections.abc import Iterator

    from bench.wear_recording import Hit

MOST_ERASES = 0.35
MOST_STORED_BYTES = 128
MOST_WIRE_BYTES = 180
PROGRAM_SIZES = (32, 256)
_SCENES = 6
_REAL_DICE = {"generated dice": 0, "half real dice": 2, "real dice": 1}


class Wear(NamedTuple):
    erases: float  # For each roll.
    waits: list[int]  # The erases that the last press of each roll caused.


def measure() -> Iterator[Line]:
    micropython = find_micropython()
    if micropython is None:
        raise SystemExit(MICROPYTHON_ADVICE)
    hits: dict[str, list[Hit]] = {game: [] for game in GAMES}
    with tempfile.TemporaryDirectory() as scratch:
        firmware, image = compile_firmware(Path(scratch, "firmware")), Path(scratch, "image")
        for dice, real_every in _REAL_DICE.items():
            worn: dict[int, list[Wear]] = {size: [] for size in PROGRAM_SIZES}
            for synced, game in product((False, True), GAMES):
                folder = Path(tempfile.mkdtemp(dir=scratch))
                evening = WearRecording(folder, game, _SCENES, synced=synced, real_every=real_every)
                hits[game] += evening.hits
                for size in PROGRAM_SIZES:
                    worn[size].append(wear(micropython, firmware, image, evening, size))
            for size in PROGRAM_SIZES:
                yield _erases_line(f"{dice}, program size {size}", worn[size])
    for game in GAMES:
        yield attack_line(game, hits[game])


def wear(micropython: str, firmware: Path, image: Path, evening: WearRecording, size: int) -> Wear:
    """Replays a recording under MicroPython, checked against the simulator, and counts erases."""
    install(micropython, firmware, image, size)
    printed = run_micropython(
        micropython, "count_erases.py", image, size, steps="\n".join(evening.steps)
    )
    rests = [line.split() for line in printed]
    assert [digest for digest, _ in rests] == [digest for digest, _ in evening.seen]
    erases = [int(count) for _, count in rests]
    waits = [erases[at] - erases[at - 1] for at in evening.results]
    return Wear((erases[-1] - erases[evening.began - 1]) / len(evening.results), waits)


def _erases_line(how: str, worn: list[Wear]) -> Line:
    """Reports erases for each game with no laptop, and then for each with one."""
    figures = [f"{each.erases:.2f}" for each in worn]
    apart, synced = ", ".join(figures[: len(GAMES)]), ", ".join(figures[len(GAMES) :])
    waits = [count > 0 for each in worn for count in each.waits]
    return Line(
        f"Flash erases per roll in Bastionland, Critical and EXP: {how}",
        str(MOST_ERASES),
        f"{apart}; synced {synced}. {sum(waits) / len(waits):.0%} of results wait for one",
        all(each.erases <= MOST_ERASES for each in worn),
    )


def attack_line(game: str, hits: list[Hit]) -> Line:
    """Reports an attack's size: the median of those that do harm, since a miss is shorter."""
    stored, wire, reply = (percentile(sizes, 50) for sizes in zip(*hits, strict=True))
    return Line(
        f"An ordinary attack in {game}",
        f"{MOST_STORED_BYTES} bytes stored, {MOST_WIRE_BYTES} on the wire",
        f"{stored} stored; {wire} on the wire, in a reply of {reply}",
        stored <= MOST_STORED_BYTES and wire <= MOST_WIRE_BYTES,
    )
