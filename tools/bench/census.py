"""What stays on an emulated Pico's heap between phases, at a table of 20 with a shared role."""

from __future__ import annotations

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from bench import firmware_internals
from bench.table_row import Line
from bench.timed_pico import TimedPico
from dicetower.db.database import scratch_database
from dicetower.flash.heap import LEAST_BYTES
from emulation import repl
from tests.support import ordinary_play
from tests.support.button_driver import CODE

if TYPE_CHECKING:
    from collections.abc import Iterator

# In the order of the layers, so that each part is charged only for itself.
_PARTS = {
    "packing and frames": ("shared_rules.protocol.",),
    "dice, sheets, changes and entries": ("shared_rules.dice.", "shared_rules.state."),
    "the rules' engine": ("shared_rules.engine.",),
    "storage": ("handheld.storage.",),
    "drivers": ("handheld.drivers.",),
    "drawing, the font and navigation": ("handheld.ui.",),
    "the link and the main loop": ("handheld.sync.", "handheld.app"),
}


def measure(image: Path) -> Iterator[Line]:
    with TemporaryDirectory() as folder, scratch_database() as database:
        timed = TimedPico(Path(folder), image, LEAST_BYTES, pause_ms=0)
        timed.menu("Handheld", "Role")
        timed.press(*CODE, "ok", *CODE, "ok")
        ordinary_play.sit_down(timed, database, "bastionland")
        timed.menu("Party")
        timed.menu()
        seated = timed.live_bytes()
    repl.interrupt(timed.pico)
    repl.execute(timed.pico, "import os; os.remove('main.py')")
    timed.pico.restart()
    repl.interrupt(timed.pico)

    def after(line: str) -> int:
        return int(repl.execute(timed.pico, f"{line}; gc.collect(); print(gc.mem_alloc())"))

    bare = after("import gc")
    held = after("import bundle; bundle.mount()")
    yield _line("The bundle's loader", held - bare)
    for part, starts in _PARTS.items():
        before = held
        for module in firmware_internals.core_modules(timed):
            if module.startswith(starts):
                held = after(f"_ = __import__({module!r})")
        yield _line(f"Code and names of {part}", held - before)
    yield _line("The sheets, other objects, and the radio's, role's and menu's code", seated - held)
    yield _line("In all, at the menu", seated - bare)


def _line(what: str, count: int) -> Line:
    return Line(what, "None", f"{count / 1000:.1f} KB", None)
