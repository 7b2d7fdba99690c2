"""The firmware as one file, under real MicroPython."""

import shutil

import pytest

from dicetower.bundle import build
from tests.support import firmware_fixtures
from tests.support.firmware_fixtures import run_micropython

firmware = firmware_fixtures.firmware


@pytest.fixture
def board(firmware, tmp_path):
    """A folder that stands for the flash."""
    return shutil.copytree(firmware, tmp_path / "board")


def run_on(micropython, board, code):
    """Runs code where main.py would go on, with a board's own search path."""
    start = f"import os, sys; os.chdir({str(board)!r}); sys.path[:] = ['', '.frozen', 'lib']"
    return run_micropython(micropython, "-c", f"{start}\nimport bundle\nbundle.mount()\n{code}")


def test_a_module_is_found_by_its_name_and_takes_from_the_room(micropython, board):
    code = (
        "import gc; gc.threshold(50_000)\n"
        "module = __import__('shared_rules.games.exp.game')\n"
        "print(module is __import__('shared_rules.games.exp.game'))\n"
        "print(30_000 < gc.threshold() < 49_000)"
    )
    assert run_on(micropython, board, code) == ["True", "True"]


def test_files_that_an_earlier_release_left_are_not_used(micropython, board):
    for name in ("handheld/__init__.py", "handheld/keys.py", "handheld/gone.py"):
        (board / name).parent.mkdir(exist_ok=True)
        (board / name).write_text("print('left over')")
    assert run_on(micropython, board, "import handheld.keys; print('ok')") == ["ok"]
    with pytest.raises(AssertionError, match="no module named 'handheld'"):
        run_on(micropython, board, "import handheld.gone")


def test_a_copy_that_was_cut_short_says_so(micropython, board):
    whole = (board / "bundle.mpy").read_bytes()
    (board / "bundle.mpy").write_bytes(whole[: len(whole) // 2])
    with pytest.raises(AssertionError, match="is cut short"):
        run_on(micropython, board, "")


def test_names_with_one_checksum_are_refused():
    with pytest.raises(ValueError, match="checksum of another module"):
        build.make_bundle({"plumless": "", "buckeroo": ""})
