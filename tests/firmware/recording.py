"""Puts the firmware through a recording under MicroPython, and compares it with the simulator."""

from functools import partial
from pathlib import Path

import pytest

import unix_port
from compile_firmware import compile_firmware
from unix_port import install

UNIX_PER_PICO = 1.55
_HARNESS_BYTES = 90_000
run_micropython = partial(unix_port.run_micropython, folder=Path(__file__).parent)


@pytest.fixture(scope="module")
def firmware(tmp_path_factory):
    """A folder of the files that go on a board."""
    return compile_firmware(tmp_path_factory.mktemp("firmware"))


@pytest.fixture(scope="module")
def open_firmware(tmp_path_factory):
    """The same, but the names that the scripts here reach inside it for are not shortened."""
    scripts = [*Path(__file__).parent.glob("*.py"), *unix_port.SCRIPTS.glob("*.py")]
    users = tuple(path.read_text("utf-8") for path in scripts if path.name[:5] != "test_")
    return compile_firmware(tmp_path_factory.mktemp("firmware"), users)


def replay(micropython, firmware, recorder, image, heap=0, claim=100_000):
    """Returns the most heap in use."""
    return max(held_at_each_rest(micropython, firmware, recorder, image, heap, claim))


def held_at_each_rest(micropython, firmware, recorder, image, heap=0, claim=100_000):
    """Checks each screen and byte sent against the recording."""
    install(micropython, firmware, image)
    command = [micropython, "replay.py", image, heap, claim, UNIX_PER_PICO]
    size = heap + _HARNESS_BYTES if heap else 2**20
    lines = []
    for boot in "\n".join(recorder.steps).split("boot")[1:]:
        printed = run_micropython(*command, steps=f"boot{boot.rstrip()}\n", heap=size)
        lines += [line.split() for line in printed]
    for (digest, _), (recorded, text) in zip(lines, recorder.seen, strict=True):
        assert digest == recorded, f"MicroPython parts from CPython at the screen {text}"
    return [int(held) for _, held in lines]
