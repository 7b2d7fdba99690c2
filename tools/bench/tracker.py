"""The tracker with a long log, against the same with a short one. The two take turns."""

import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median

from bench.page import new_client, opened, serving
from bench.process import DICETOWER, environment
from bench.table_row import Line
from dicetower.campaign import catalog
from dicetower.db.database import open_database
from dicetower.play.actions import play_action
from dicetower.web.players.view import players_view
from tests.support.long_log import LongLog

SHORT, LONG = SIZES = 1_000, 100_000
MOST_TIMES = 1.5
_OPENINGS = 7
_PLAYS = 30


class _Timings:
    def __init__(self) -> None:
        self._ms: dict[tuple[str, int], list[float]] = defaultdict(list)

    @contextmanager
    def of(self, what: str, size: int) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self._ms[what, size].append((time.perf_counter() - start) * 1000)

    def lines(self) -> Iterator[Line]:
        for what in dict.fromkeys(what for what, _ in self._ms):
            short, long = (median(self._ms[what, size]) for size in SIZES)
            yield Line(
                f"{what}, at {LONG:,} entries",
                f"{MOST_TIMES} times its time at {SHORT:,}",
                f"{long / short:.2f} times: {long:,.0f} ms against {short:,.0f} ms",
                long <= MOST_TIMES * short,
            )


def measure() -> Iterator[Line]:
    timings = _Timings()
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        folders = {size: home / str(size) for size in SIZES}
        for size, folder in folders.items():
            with open_database(folder) as database:
                LongLog(database).grow_to(size)
        with new_client() as client, serving(home, folders[SHORT]) as url, opened(client, url):
            pass  # This compiles the bytecode.
        for part in (_open, _play, _watch, _roll):
            part(timings, home, folders)
    yield from timings.lines()


def _open(timings: _Timings, home: Path, folders: dict[int, Path]) -> None:
    for size in SIZES * _OPENINGS:
        with new_client() as client, ExitStack() as stack, timings.of("Opening the tracker", size):
            url = stack.enter_context(serving(home, folders[size]))
            stack.enter_context(opened(client, url))


def _play(timings: _Timings, home: Path, folders: dict[int, Path]) -> None:
    with ExitStack() as stack:
        pages = {}
        for size, folder in folders.items():
            url = stack.enter_context(serving(home, folder))
            pages[size] = stack.enter_context(opened(stack.enter_context(new_client()), url))
        for size in SIZES * _PLAYS:
            with timings.of("Playing an action in the tracker", size):
                entry_id = pages[size].attack()
            with timings.of("Undoing it", size):
                pages[size].undo(entry_id)


def _watch(timings: _Timings, home: Path, folders: dict[int, Path]) -> None:
    """Times the players' view directly, as over HTTP the wait for a poll would hide that."""
    with ExitStack() as stack:
        databases = {size: stack.enter_context(open_database(folders[size])) for size in SIZES}
        for size in SIZES * _PLAYS:
            check = {"who": "Rook", "skill": "combat", "difficulty": "2"}
            play_action(catalog.require_current(databases[size]), "check", check, None)
            with timings.of("Working out the players' view after an action", size):
                players_view(databases[size])


def _roll(timings: _Timings, home: Path, folders: dict[int, Path]) -> None:
    for size in SIZES * _PLAYS:
        command, env = [*DICETOWER, "roll", "d20"], environment(home, folders[size])
        with timings.of("`dicetower roll d20`", size):
            subprocess.run(command, env=env, cwd=home, stdout=subprocess.DEVNULL, check=True)
