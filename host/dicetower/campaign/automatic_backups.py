"""Makes backups on a schedule.

Run as a program with a data folder, this module makes one backup there.
"""

from __future__ import annotations

import os
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from dicetower.campaign.backup_files import list_automatic_backups, numbered_backups
from dicetower.db.paths import DATABASE, beside
from dicetower.errors import StorageError
from shared_rules.errors import Refusal

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator


INTERVAL_S = 3600
KEPT_NEWEST = 3
KEPT_DAYS = 7  # The last of each of this many days that have one.
_POLL_S = 60


def _changed_at(folder: Path) -> float:
    """Returns when the database was last written, or 0. An empty -wal file does not count."""
    times = [0.0]
    for ending in ("", "-wal"):
        with suppress(OSError):
            facts = beside(folder / DATABASE, ending).stat()
            times.append(facts.st_mtime if facts.st_size else 0)
    return max(times)


def is_due(folder: Path, interval_s: float = INTERVAL_S) -> bool:
    """Whether the database has changed since the newest backup, and that is old enough."""
    changed = _changed_at(folder)
    for newest in list_automatic_backups(folder)[:1]:
        with suppress(OSError):
            made, now = newest.stat().st_mtime, time.time()
            if made <= now:  # Or else the clock has been put back.
                return changed > made and now - made >= interval_s
    return bool(changed)


def back_up(folder: Path) -> str | None:
    """Makes a backup and then deletes old ones. Returns the reason if it fails.

    A copy that fails its check is not kept, so a damaged database never displaces a good backup.
    """
    from dicetower.campaign.backups import NothingToBackUp, write_backup

    started = time.time()
    number = max((number for number, _, _ in numbered_backups(folder)), default=0) + 1
    path = folder / f"automatic-{number}-{time.strftime('%Y-%m-%d')}.dicetower"
    try:
        write_backup(folder, path)
        os.utime(path, (started, started))  # What changed while it was checked is not in it.
        _rotate(folder)
    except NothingToBackUp:
        return None
    except (Refusal, StorageError, OSError) as error:
        return f"the automatic backup failed: {error}"
    return None


def _rotate(folder: Path) -> None:
    days: set[str] = set()
    for at, (_, day, path) in enumerate(numbered_backups(folder)):
        if at >= KEPT_NEWEST and (day in days or len(days) >= KEPT_DAYS):
            path.unlink(missing_ok=True)
        days.add(day)


@contextmanager
def after_a_change(folder: Path, warn: Callable[[str], None]) -> Iterator[None]:
    """Wraps a command, and makes a backup if it has changed the database and one is due."""
    before = _changed_at(folder)
    try:
        yield
    except SystemExit as stop:  # Typer ends every command so.
        if stop.code:
            raise
    if _changed_at(folder) != before and is_due(folder):
        sys.stdout.flush()  # The command's answer does not wait for it.
        if failure := back_up(folder):
            warn(failure)


@contextmanager
def while_serving(folder: Path, warn: Callable[[str], None]) -> Iterator[None]:
    """Makes backups as they fall due while the tracker runs, and one more when it stops."""
    stopping = threading.Event()

    def watch() -> None:
        # Checking a long log takes seconds, which in this process would slow every request.
        command = [sys.executable, "-P", "-m", __name__, str(folder)]
        while not stopping.is_set():
            failure = b""
            if is_due(folder):
                done = subprocess.run(
                    command, check=False, capture_output=True, start_new_session=True
                )
                if failure := done.stderr.strip():
                    warn(failure.decode(errors="replace"))
            stopping.wait(INTERVAL_S if failure else _POLL_S)

    thread = threading.Thread(target=watch, name="backups", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()
    if is_due(folder, 0) and (failure := back_up(folder)):
        warn(failure)


if __name__ == "__main__":
    sys.exit(back_up(Path(sys.argv[1])))
