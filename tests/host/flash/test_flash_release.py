"""A full board that runs release 0.4.0, built from git as it was, is updated."""

import io
import os
import shutil
import subprocess
import sys
import sysconfig
import tarfile
from pathlib import Path

import pytest
import seeded_bytes
from pty_board import outside_data, rolls_in, state_of, todays_files

from dicetower.campaign import catalog
from dicetower.db import handheld_notices
from dicetower.db.database import data_folder, open_database
from tests.support.paths import ROOT

pytestmark = pytest.mark.usefixtures("quickly")
FILL = """
import os
with open("filler", "wb") as file:
    while os.statvfs(".")[3] * 4 > %d:
        file.write(bytes(4096))
        file.flush()
"""
HERE = Path(__file__).parent
RELEASE = "313b134"
SYNCED, WAITING = 400, 70


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A folder with that release's `board` and its `laptop`, after an evening."""
    command = ["git", "archive", RELEASE, "host", "shared_rules", "firmware", "tools"]
    try:
        archive = subprocess.run(command, cwd=ROOT, capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("this copy of the source comes without its git history")
    folder = tmp_path_factory.mktemp("release")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        for member in filter(tarfile.TarInfo.isfile, files):
            (folder / member.name).parent.mkdir(parents=True, exist_ok=True)
            (folder / member.name).write_bytes(files.extractfile(member).read())
    path = [
        folder / "host",
        folder,
        folder / "tools",
        seeded_bytes.FOLDER,
        sysconfig.get_path("purelib"),
    ]
    variables = {"PYTHONPATH": os.pathsep.join(map(str, path))}
    variables["DICETOWER_HOME"] = str(folder / "laptop")
    command = [sys.executable, "-S", HERE / "play_release.py", folder / "board", SYNCED, WAITING]
    subprocess.run(list(map(str, command)), env=os.environ | variables, check=True)
    return folder


def files_in(folder):
    found = filter(Path.is_file, folder.rglob("*"))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def synced(dicetower, port, laptop):
    """Returns the entries and the table that a copy of the laptop has after a sync."""
    shutil.rmtree(data_folder())
    shutil.copytree(laptop, data_folder())
    assert f"{WAITING} new entries received" in dicetower("sync", "--port", port)
    with open_database(data_folder()) as database:
        campaign = catalog.require_current(database)
        assert handheld_notices.open_notices(database) == []
        return [each.entry.pack() for each in campaign.log()], campaign.table()


@pytest.mark.parametrize("free_kb", [None, 44, 8])
def test_it_is_updated_without_losing_a_roll(dicetower, boards, quickly, played, free_kb):
    """It gives up synced history to keep 40 KB free, so only other files can leave it less."""
    before = files_in(played / "board")
    wanted = synced(dicetower, boards.plug_in(boards.image(before)), played / "laptop")
    assert len(wanted[0]) == 1 + SYNCED + WAITING
    image = boards.image(before)
    port = boards.plug_in(image)
    assert state_of(port) == "0.4.0"
    if free_kb:
        quickly.run_scripts(port, [FILL % free_kb], 60)
    said = dicetower("flash", "--port", port, "--yes")
    assert free_kb != 8 or "oldest history will be given up" in said
    after = boards.files(image)
    assert (after.pop("filler", None) is None) == (free_kb is None)
    assert outside_data(after) == todays_files()  # With no main.py.bak, as for a stranger's.
    assert free_kb or rolls_in(after).keys() >= rolls_in(before).keys()
    assert synced(dicetower, port, played / "laptop") == wanted
