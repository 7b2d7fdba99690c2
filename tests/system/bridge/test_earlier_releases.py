"""Each earlier release, taken from git and run as it was, against today's other end."""

import io
import json
import subprocess
import tarfile
from pathlib import Path

import pytest
from processes import Commands

from dicetower.bridge.open_link import open_link
from dicetower.bridge.sync_session import SyncSession
from dicetower.campaign.samples import import_sample
from dicetower.db.database import scratch_database
from dicetower.play.actions import play_action
from tests.support.paths import ROOT
from tests.support.simulated_pair import WatchedPlayer

pytestmark = pytest.mark.slow

RELEASES = {"0.1.0": "50d4872", "0.2.0": "8ab63e5", "0.3.0": "160669e"}
WITHOUT_ROLES = ("0.1.0", "0.2.0")


@pytest.fixture(params=RELEASES)
def release(request):
    return request.param


@pytest.fixture
def old(release, tmp_path):
    wanted = ["git", "archive", RELEASES[release], "host", "shared_rules", "firmware"]
    try:
        archive = subprocess.run(wanted, cwd=ROOT, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("this copy of the source comes without its git history")
    source = tmp_path / "release"
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        for member in filter(tarfile.TarInfo.isfile, files):
            (source / member.name).parent.mkdir(parents=True, exist_ok=True)
            (source / member.name).write_bytes(files.extractfile(member).read())
    home = str(tmp_path / "old home")
    commands = Commands(tmp_path, [source / "host", source], DICETOWER_HOME=home)
    assert release in commands.run("--version")
    return commands


def play(laptop, handheld):
    laptop.run("import", "--sample", "bastionland")
    with handheld.handheld("ok,ok") as port:
        assert "2 new entries received" in laptop.run("sync", "--port", port)
        laptop.run("do", "attack", "who=Bailiff", "target=Ada", "--dice", "3")
        assert "0 new entries received" in laptop.run("sync", "--port", port)
    assert "[Ada  1 HP 10 STR]" in handheld.screen("back,ok")


def test_its_handheld_syncs_with_this_laptop_and_survives_an_update(release, old, tmp_path):
    new = Commands(tmp_path)
    play(new, old)
    (device,) = json.loads(new.run("devices", "--json"))
    if release in WITHOUT_ROLES:
        assert "update it" in new.run("devices", "set", device["name"], "--for", "Ada", status=2)
    old.screen("ok")
    with new.handheld() as port:
        assert "1 new entry received" in new.run("sync", "--port", port)
    assert [each["name"] for each in json.loads(new.run("devices", "--json"))] == [device["name"]]
    assert "Update the firmware" in old.screen("").replace("\n", " ")


def test_this_handheld_syncs_with_its_laptop_if_that_knows_its_role(release, old, tmp_path):
    new = Commands(tmp_path)
    play(old, new)
    with new.handheld() as port:
        (device,) = json.loads(new.run("devices", "--json", "--port", port))
        new.run("devices", "set", device["name"], "--code", "uudd", "--port", port)
        if release in WITHOUT_ROLES:
            assert "update dicetower" in old.run("sync", "--port", port, status=2)
        else:
            assert "0 new entries received" in old.run("sync", "--port", port)


def test_its_laptop_reads_a_total_and_a_highest(old, tmp_path):
    new = Commands(tmp_path)
    old.run("import", "--sample", "bastionland")
    with new.handheld() as port:
        old.run("sync", "--port", port)
    player = WatchedPlayer(Path(new.flash))
    player.press("down", "down", "down", "down", "left", "up", "left", "up", "ok")
    player.enter("Total", 9)
    player.press("back")
    player.hit("Zoé", "Mock Heron", 5, 2)
    with new.handheld() as port:
        assert "2 new entries received" in old.run("sync", "--port", port)
    total, attack = old.log()
    assert [(die["count"], die["total"]) for die in total["dice"]] == [(2, 9)]
    assert "5 damage" in attack["text"]
    assert "Save passed: 2" in attack["text"]


def test_its_handheld_shows_a_highest_and_is_not_asked_about_smart_dice(old):
    with (
        scratch_database() as database,
        old.handheld() as port,
        open_link(port, database, None) as wire,
    ):
        campaign, session = (
            import_sample(database, "bastionland"),
            SyncSession(wire, database),
        )
        session.sync()
        play_action(campaign, "attack", {"who": "Zoé", "target": "Mock Heron"}, "highest=5,2")
        assert session.ask("dice", "wanted", {}) == {}
        session.sync()
        session.bye()
    assert "5 damage" in old.screen("back,down,down,ok,ok")


def test_its_laptop_keeps_the_test_of_a_die_for_this_one_to_judge(old, tmp_path):
    old.run("import", "--sample", "bastionland")
    new = Commands(tmp_path, DICETOWER_HOME=str(tmp_path / "old home"))
    to_a_d4 = "back,up,ok,down,down,ok,ok,up,ok"
    with new.handheld(f"{to_a_d4},ok,ok,ok,back,back") as port:
        assert "1 new entry received" in old.run("sync", "--port", port)
    assert len(json.loads(old.run("log", "--json"))[-1]["dice"]) == 3
    (die,) = json.loads(new.run("fairness", "--json"))
    assert (die["name"], die["sides"], die["rolls"]) == ("Unnamed", 4, 3)
