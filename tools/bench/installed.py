"""A Pico's flash as `dicetower flash` leaves it, for each benchmark's own Pico to start from."""

from __future__ import annotations

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from emulation.laptop import plugged_in
from emulation.pico import Pico


@cache
def installed_flash(image: Path) -> bytes:
    pico = Pico(image)
    with TemporaryDirectory() as home, plugged_in(pico, Path(home)) as (laptop, port):
        laptop.run("flash", "--port", port, "--yes")
    return pico.read_flash()


def pico_for(image: Path) -> Pico:
    pico = Pico(image)
    pico.write_flash(installed_flash(image))
    return pico


def two_workers(image: Path) -> ProcessPoolExecutor:
    """Installs the firmware once, and returns two processes that inherit that flash."""
    installed_flash(image)
    return ProcessPoolExecutor(2, multiprocessing.get_context("fork"))
