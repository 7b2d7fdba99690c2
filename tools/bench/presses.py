"""From a press to the finished screen in each game, and from power to the first screen."""

from __future__ import annotations

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from bench import playing, stock
from bench.line import Line, percentile
from bench.twin import CURSOR, LATER, RESULT, SCREEN, Twin
from dicetower.campaign.database import scratch_database

if TYPE_CHECKING:
    from collections.abc import Iterator

_TARGETS = (
    (CURSOR, "Moving the cursor", None, 15),
    (SCREEN, "A new or scrolled screen", None, 50),
    (RESULT, "A result, saved and shown", 55, 160),
)
_START_MS = 1500
_STORED = 3000
# A start replays what came after the last checkpoint, and one is made every 35 attacks or so.
_BETWEEN_CHECKPOINTS = range(0, 36, 6)


def measure(image: Path) -> Iterator[Line]:
    times = {}
    for game in playing.GAMES:
        with TemporaryDirectory() as folder, scratch_database() as database:
            twin = Twin(Path(folder), image)
            playing.sit_down(twin, database, game)
            playing.play(twin, database, game)
        times[game] = {kind: [ms for ms, _ in found] for kind, found in twin.times.items()}
    for kind, what, median_ms, p95_ms in _TARGETS:
        target = (f"median {median_ms} ms, " if median_ms else "") + f"p95 {p95_ms} ms"
        for game, found in times.items():
            samples = found[kind]
            met = percentile(samples, 95) <= p95_ms
            met = met and percentile(samples, 50) <= (median_ms or p95_ms)
            yield Line(f"{what}, in {game}", target, _summary(samples), met)
    later = [ms for found in times.values() for ms in found[LATER]]
    yield Line("A form's odds or a result's way on, in any game", "None", _summary(later), None)
    yield _start_line("no entries", [_start_ms(image, 0)])
    stored = [_start_ms(image, _STORED + more) for more in _BETWEEN_CHECKPOINTS]
    yield _start_line(f"{_STORED:,} entries", stored)


def _start_line(holding: str, times: list[float]) -> Line:
    span = " to ".join(f"{ms / 1000:.2f}" for ms in sorted({min(times), max(times)}))
    what = f"Power to the first screen, with {holding}"
    return Line(what, f"{_START_MS / 1000} s", f"{span} s", max(times) <= _START_MS)


def _summary(samples: list[float]) -> str:
    median, p95 = percentile(samples, 50), percentile(samples, 95)
    return f"median {median:.0f} ms, p95 {p95:.0f} ms, worst {max(samples):.0f} of {len(samples)}"


def _start_ms(image: Path, entries: int) -> float:
    with TemporaryDirectory() as folder, scratch_database() as database:
        pico = stock.stocked_pico(Path(folder), image, database, entries)
    began = pico.seconds()
    stock.start(pico)
    return (pico.seconds() - began) * 1000
