"""Commands and a tracker, each in a process of its own, on one database."""

import json
import os
import subprocess
import sys
from importlib.util import find_spec

import httpx
import pytest
from storage_support import serving

pytestmark = pytest.mark.slow

COMMAND = [sys.executable, "-m", "dicetower"]


def test_every_result_that_is_shown_is_logged_once(run):
    run("import --sample bastionland")
    run("edit who=Ada hp=50 max_hp=50")
    lines = ["roll 3d6", "do damage who=Ada amount=2", "roll d20"] * 3
    with serving(COMMAND) as url, httpx.Client(base_url=url, timeout=60) as web:
        campaign = f"/api/campaigns/{web.get('/api/campaigns').json()[0]['id']}"
        commands = [
            subprocess.Popen([*COMMAND, *line.split(), "--json"], stdout=subprocess.PIPE)
            for line in lines
        ]
        shown = []
        for command in commands:
            for _ in range(3):
                roll = {"action": "roll", "params": {"expr": "d100"}}
                shown.append(web.post(f"{campaign}/play", json=roll).raise_for_status().json())
            shown.append(json.loads(command.communicate(timeout=60)[0]))
    shown.sort(key=lambda result: result["position"])
    logged = run("log --json")[2:]
    assert [(x["id"], x["text"]) for x in shown] == [(x["id"], x["text"]) for x in logged]
    assert len({result["id"] for result in logged}) == 4 * len(lines)
    assert json.loads(run("export"))["characters"][0]["hp"] == 44


def test_a_roll_loads_nothing_that_is_only_for_trouble(run):
    run("import --sample bastionland")
    env = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    done = subprocess.run([*COMMAND, "roll", "d6"], env=env, capture_output=True, check=True)
    loaded = {line.split("|")[-1].strip() for line in done.stderr.decode().splitlines()}
    assert "dicetower.db.database" in loaded
    rare = ("db.upgrade_backup", "db.diagnose", "db.wal", "db.integrity", "campaign.repair")
    assert all(find_spec(f"dicetower.{name}") for name in rare)
    assert not loaded & {f"dicetower.{name}" for name in rare}
