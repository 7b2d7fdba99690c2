"""`sim`, `sync` and `serve` as processes, joined by pyserial, from the checkout and a wheel."""

import json
import socket
import subprocess
import sys
import zipfile
from pathlib import Path

import httpx
import pytest
from processes import Commands, wait_for

from tests.support.paths import ROOT

pytestmark = pytest.mark.slow


@pytest.fixture
def commands(tmp_path):
    return Commands(tmp_path)


def whole_path(commands):
    commands.run("import", "--sample", "bastionland")
    shown = int(commands.screen("ok").splitlines()[2])
    with commands.handheld("ok,ok") as port:
        assert "3 new entries received" in commands.run("sync", "--port", port)
        assert "0 new entries received" in commands.run("sync", "--port", port)
    assert commands.log()[0]["total"] == shown
    commands.run("do", "attack", "who=Bailiff", "target=Ada", "--dice", "3")
    with commands.handheld("ok") as port, commands.tracker(port) as address:
        assert "<title>" in httpx.get(address, trust_env=False).text
        wait_for(lambda: len(commands.log()) == 5)
        commands.run("roll", "d6")
    with commands.handheld() as port:
        commands.run("sync", "--port", port)
    assert len({entry["id"] for entry in commands.log()}) == 6
    assert "[Ada  1 HP 10 STR]" in commands.screen("back,ok")
    assert "Undone" in commands.run("undo")
    assert json.loads(commands.run("export"))["characters"][0]["hp"] == 1


def test_the_whole_path_from_the_checkout(commands):
    whole_path(commands)


def test_the_whole_path_from_a_wheel(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")
    whole_path(Commands(tmp_path, [tmp_path / "installed"]))


def test_a_handheld_is_moved_only_when_asked(commands):
    commands.run("import", "--sample", "exp")
    with commands.handheld() as port:
        commands.run("sync", "--port", port)
        commands.run("import", "--sample", "critical")
        assert "add --move" in commands.run("sync", "--port", port)
        assert "in step with Night Shift" in commands.run("sync", "--port", port, "--move")


def test_bad_ports_and_keys_are_refused_by_name(commands, tmp_path):
    missing = str(tmp_path / "ttyACM9")
    assert "no campaign yet" in commands.run("sync", "--port", missing, status=2)
    commands.run("import", "--sample", "exp")
    assert missing in commands.run("sync", "--port", missing, status=2)
    for port in ("smoke://signal", "socket://127.0.0.1", "socket://127.0.0.1:99999"):
        assert "is not a port" in commands.run("sync", "--port", port, status=2)
    assert "no handheld is called" in commands.run("devices", "forget", "\udcff", status=2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        port = f"socket://127.0.0.1:{closed.getsockname()[1]}"
        assert "cannot open it" in commands.run("sync", "--port", port, status=2)
    assert "jump" in commands.run("sim", "--flash", commands.flash, "--press", "ok,jump", status=2)
    assert not Path(commands.flash).exists()


def test_two_simulators_cannot_share_a_flash(commands):
    with commands.handheld():
        assert "another simulator" in commands.run("sim", "--flash", commands.flash, status=2)
