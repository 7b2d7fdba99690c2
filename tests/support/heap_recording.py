"""Records the heaviest session, to be replayed under MicroPython in a heap of any size."""

from __future__ import annotations

from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from shared_rules.dice.random_source import FairSource, below
from tests.support.heavy_session import play_evening
from tests.support.unix_port import Recorder


class _Unbroken(Recorder):
    """A Recorder that ignores restarts, since one would give it a fresh heap."""

    radio = "btstack"

    def restart(self) -> None:
        if not self.pressed:
            super().restart()


def record_evening(seed: int) -> Recorder:
    """Records the heavy session. The seed decides the dice, and the ids that the laptop draws."""
    source = FairSource(b"%d" % seed)
    with (
        TemporaryDirectory() as name,
        patch("os.urandom", lambda count: bytes(source.byte() for _ in range(count))),
        patch("secrets.randbelow", lambda limit: below(limit, source.byte)),
    ):
        recorder = _Unbroken(Path(name) / "flash")
        recorder.wait(seed)
        play_evening(recorder, Path(name))
    return recorder
