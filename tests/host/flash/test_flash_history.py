"""Which history the installer gives up, under real MicroPython and from the stored format alone."""

import json
import shutil
import struct
import subprocess
from pathlib import Path

import pytest
from pty_board import record

from dicetower.firmware_files import installer_source
from tests.support.paths import FIXTURES
from tests.support.simulated_pair import WatchedPlayer

SPAN, MARK = 1 << 14, 4


def run(micropython, folder, call):
    script = f"import json\n{installer_source('history')}\nprint(json.dumps({call}))"
    return json.loads(subprocess.check_output([micropython, "-c", script], cwd=folder))


def store(folder, changes, confirmed=2, end=4):
    """Six journal files, with a checkpoint whose cursors are at the starts of those two."""
    files = {str(number): record("rolls") for number in range(6)}
    files["table"] = record({"confirmed": confirmed * SPAN, "end": end * SPAN, "last_own": -1})
    (campaign := folder / "data/campaigns/Friday").mkdir(parents=True)
    for name, content in (files | changes).items():
        if content is not None:
            (campaign / name).write_bytes(content)
    return campaign


def mark(number):
    return record([number * SPAN, 7, b"hash", [["Ada", "hp", None]]], MARK)


def slot(number, piece, more=False):
    head = 2 * number * SPAN + more
    return struct.pack(">IH", head, head % 65521) + piece


@pytest.mark.parametrize(
    ("changes", "spare"),
    [
        ({}, "0 1"),
        ({"5": mark(3)}, "0 1 2"),
        ({"5": mark(5)}, "0 1 2 3"),  # The checkpoint covers no more.
        ({"3": mark(3)}, "0 1"),  # The checkpoint is newer.
        ({"4": mark(3), "5": mark(1)}, "0"),
        ({"5": mark(3)[:-1] + b"?"}, "0 1"),
        ({"+9": slot(6, mark(3)[:9], True), "+10": slot(6, mark(3)[9:]), "+11": b""}, "0 1 2"),
        ({"+0": slot(6, mark(3)[:9], True)}, "0 1"),
        ({"+0": slot(3, mark(3))}, "0 1"),
        ({"gap": record([SPAN, 9, "id"])}, "gap 0 1"),
        ({"gap": record([3 * SPAN, 9, "id"]), "0": None, "1": None, "2": None}, ""),
        ({"table": None}, ""),
        ({"table": b"?" + record({"confirmed": SPAN, "end": SPAN})}, ""),
        ({"table": record({"confirmed": 9 * SPAN, "end": 9 * SPAN})}, "0 1 2 3 4"),
    ],
)
def test_only_what_is_confirmed_and_covered_is_spare(micropython, tmp_path, changes, spare):
    found = run(micropython, store(tmp_path, changes), "spare_files('.')")
    assert [Path(path).name for path in found] == spare.split()


@pytest.mark.parametrize(("blocks", "first"), [(1, 1), (2, 2), (3, 0)])
def test_it_gives_up_what_is_asked_or_nothing(micropython, tmp_path, blocks, first):
    campaign = store(tmp_path, {})
    run(micropython, tmp_path, f"give_up({blocks})")
    assert {path.name for path in campaign.iterdir()} == {"table", *map(str, range(first, 6))}


@pytest.mark.parametrize("fixture", ["handheld-1", "handheld-2", "handheld-3"])
def test_it_reads_each_format_as_the_firmware_does(micropython, tmp_path, fixture):
    shutil.copytree(FIXTURES / fixture / "data", tmp_path / "data")
    log = WatchedPlayer(tmp_path).stored().log
    folder = FIXTURES / fixture / log.journal.folder
    note = "last_value('table')"
    confirmed = f"([{note}[b'confirmed']] + marks_after('.', os.listdir(), {note}[_END]))[-1]"
    assert run(micropython, folder, confirmed) == log.confirmed > 0
