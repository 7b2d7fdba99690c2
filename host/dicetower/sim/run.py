"""`dicetower sim`: a handheld whose flash is a folder."""

from __future__ import annotations

import json
from contextlib import contextmanager, suppress
from hashlib import sha256
from typing import TYPE_CHECKING

from dicetower.file_lock import take_lock
from dicetower.sim.board import BUTTON_PINS
from dicetower.sim.flash import Flash
from dicetower.sim.handheld import Handheld
from dicetower.sim.realtime import LiveHandheld
from dicetower.user_input import printable, read_choice
from shared_rules.errors import Refusal

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

_PAUSE_MS = 2000  # Long enough for the firmware to tidy its storage.


def simulate(folder: Path, keys: str, *, listen: bool) -> None:
    words = [word for word in keys.split(",") if word.strip()]
    presses = [read_choice(word, BUTTON_PINS, "--press") for word in words]
    with powered(folder) as handheld:
        for count, key in enumerate(presses, 1):
            handheld.press(key)
            if count % 20 == 0 or count == len(presses):
                handheld.wait(_PAUSE_MS)
        live = LiveHandheld(handheld) if listen else None
        lines = [live.url] if live else []
        print(*lines, *map(printable, handheld.text()), sep="\n", flush=True)
        if live:
            with suppress(KeyboardInterrupt):
                live.run(lambda: None)


@contextmanager
def powered(folder: Path) -> Iterator[Handheld]:
    """Starts a handheld on this folder.

    A second one is refused, as it would overwrite the first.
    """
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = (folder / ".lock").open("a")
    except OSError as error:
        cause = "it is a file" if folder.is_file() else error.strerror
        raise Refusal(f"cannot use {folder} as the handheld's flash: {cause}") from None
    with lock:
        if not take_lock(lock):
            raise Refusal(f"another simulator is using {folder}")
        # Each folder is another board, so that a copy of one is a clone.
        chip = sha256(bytes(folder.resolve())).digest()[:8]
        yield Handheld(Flash(folder), chip, built=_as_built(folder))


def _as_built(folder: Path) -> object:
    """Reads the board.json that the virtual board is wired by. The firmware reports a bad one."""
    try:
        return json.loads((folder / "board.json").read_bytes())
    except (OSError, ValueError, RecursionError):
        return None
