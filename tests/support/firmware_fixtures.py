"""Fixtures of the compiled firmware, and a way to run tests/firmware's MicroPython scripts."""

from functools import partial

import pytest

from dicetower.bundle.build import compile_firmware
from tests.support import unix_port
from tests.support.paths import ROOT

_FOLDER = ROOT / "tests" / "firmware"
run_micropython = partial(unix_port.run_micropython, folder=_FOLDER)


@pytest.fixture(scope="module")
def firmware(tmp_path_factory):
    """A folder of the files that go on a board."""
    return compile_firmware(tmp_path_factory.mktemp("firmware"))


@pytest.fixture(scope="module")
def open_firmware(tmp_path_factory):
    """The compiled firmware, with the names that the MicroPython scripts use left unshortened."""
    scripts = [*_FOLDER.glob("*.py"), *unix_port.SCRIPTS.glob("*.py")]
    users = tuple(path.read_text("utf-8") for path in scripts if path.name[:5] != "test_")
    return compile_firmware(tmp_path_factory.mktemp("firmware"), users)
