"""The firmware as one file, under real MicroPython."""

import shutil

import pytest
import recording
from recording import run_micropython

from dicetower.firmware_files import firmware_files
from dicetower.flash import build

firmware = recording.firmware


@pytest.fixture
def board(firmware, tmp_path):
    """A folder that stands for the flash."""
    return shutil.copytree(firmware, tmp_path / "board")


def run_on(micropython, board, code):
    """Runs code where main.py would go on, with a board's own search path."""
    start = f"import os, sys; os.chdir({str(board)!r}); sys.path[:] = ['', '.frozen', 'lib']"
    return run_micropython(micropython, "-c", f"{start}\nimport bundle\nbundle.mount()\n{code}")


def test_each_module_is_found_where_it_starts(micropython, board):
    sources = {name: path for name, path in firmware_files().items() if "/" in name}
    folders = build._short_folders(sources)
    compiled = build.bundle_pieces(sources)[1:-1]
    paths = [str(build._path_in_bundle(name, folders)) for name in sources]
    sizes = [(path, len(code)) for path, code in zip(paths, compiled, strict=True)]
    read = f"for path, size in {sizes}: print(open('/fw' + path, 'rb').read(size).hex())"
    assert run_on(micropython, board, read) == [code.hex() for code in compiled]


def test_files_that_an_earlier_release_left_are_not_used(micropython, board):
    for name in ("roller/__init__.py", "roller/keys.py", "roller/gone.py", "lib/typing.py"):
        (board / name).parent.mkdir(exist_ok=True)
        (board / name).write_text("print('left over')")
    assert run_on(micropython, board, "import typing, roller.keys; print('ok')") == ["ok"]
    with pytest.raises(AssertionError, match=r"no module named 'roller\.gone'"):
        run_on(micropython, board, "import roller.gone")


def test_a_copy_that_was_cut_short_says_so(micropython, board):
    whole = (board / "bundle.mpy").read_bytes()
    (board / "bundle.mpy").write_bytes(whole[: len(whole) // 2])
    with pytest.raises(AssertionError, match="is cut short"):
        run_on(micropython, board, "")


def test_paths_with_one_checksum_are_refused():
    source = firmware_files()["lib/typing.py"]
    with pytest.raises(ValueError, match="checksum of another path"):
        build.bundle_pieces({"plumless.py": source, "buckeroo.py": source})
