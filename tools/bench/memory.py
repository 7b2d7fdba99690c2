"""The heap and the stack of an emulated Pico, through the hungriest evening and a long grind."""

from __future__ import annotations

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from bench import playing
from bench.installed import two_workers
from bench.line import Line
from bench.twin import Twin
from dicetower.db.database import scratch_database
from emulation.laptop import Failed
from evening import play_evening

if TYPE_CHECKING:
    from collections.abc import Iterator

_BUDGET = 100_000
_HEAPS = range(100_000, 186_000, 2_000)  # From below, since a heap that is too small fails early.
_SPARE_CALLS = 6
_ACTIONS = 2000
_NOISE_BYTES = 1024  # What is on the screen and in the table is never quite the same twice.


class _Unbroken(Twin):
    """It starts only once, since a restart would give it a fresh heap."""

    def restart(self) -> None:
        if not self.pressed:
            super().restart()


def measure(image: Path) -> Iterator[Line]:
    with two_workers(image) as workers:
        search, growth = workers.submit(_least_heap, image), workers.submit(_growth, image)
    least = search.result()
    yield Line(
        "Least heap for the evening, with a shared role and the radio's code",
        f"{_BUDGET // 1000} KB",
        f"{least // 1000} KB" if least else f"Not in {_HEAPS[-1] // 1000} KB",
        least is not None and least <= _BUDGET,
    )
    yield Line(
        "Deepest call chain",
        f"{_SPARE_CALLS} calls to spare",
        f"That run {'completes' if least else 'fails'} with {_SPARE_CALLS} calls beneath it",
        bool(least),
    )
    yield growth.result()


def _least_heap(image: Path) -> int | None:
    return next((heap for heap in _HEAPS if _completes(image, heap)), None)


def _completes(image: Path, heap: int) -> bool:
    with TemporaryDirectory() as name:
        try:
            twin = _Unbroken(Path(name) / "flash", image, heap, _SPARE_CALLS, pause_ms=0)
            play_evening(twin, Path(name))
        except Failed:
            return False
    return True


def _growth(image: Path) -> Line:
    with TemporaryDirectory() as folder, scratch_database() as database:
        twin = Twin(Path(folder), image, pause_ms=0)
        playing.sit_down(twin, database, "exp")
        playing.grind(twin, database, 3 * playing.ACTIONS_IN_A_BOUT)
        before = twin.live_bytes()
        playing.grind(twin, database, _ACTIONS)
        grown = twin.live_bytes() - before
    what = f"Growth of the heap over {_ACTIONS:,} actions"
    return Line(what, "None", f"{grown:+,} bytes, on {before:,}", grown < _NOISE_BYTES)
