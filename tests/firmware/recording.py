"""Fixtures of the compiled firmware, and a way to run the scripts here under MicroPython."""

from functools import partial
from pathlib import Path

import pytest

import unix_port
from dicetower.bundle.build import compile_firmware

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
