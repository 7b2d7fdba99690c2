"""The game in adding-a-game.md plays everywhere, once its name is in the list of games."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.support.paths import ROOT
from tests.support.tracker_server import PATIENCE_S, card, field

PARTY = {"game": "peaks", "characters": [{"name": "Al", "grip": 3}]}
COMMAND = [sys.executable, "-P", "-m", "dicetower"]


def add_files(source, folder):
    """Writes the page's files that belong under that folder."""
    page = (ROOT / "docs/contributing/adding-a-game.md").read_text(encoding="utf-8")
    files = re.findall(rf"```python\n# ({folder}/\S+)\n(.*?)```", page, re.DOTALL)
    assert files
    for name, code in files:
        assert not (source / name).exists()
        (source / name).parent.mkdir(exist_ok=True)
        (source / name).write_text(code, encoding="utf-8")


def run(*words, given=None):
    done = subprocess.run(
        [*COMMAND, *words], input=given, capture_output=True, encoding="utf-8", check=False
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.fixture
def source(tmp_path, monkeypatch):
    """A copy of the source with the new game's rules, which every command then runs from."""
    for folder in ("shared_rules", "firmware", "host"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    add_files(tmp_path, "shared_rules")
    definitions = tmp_path / "shared_rules/engine/definitions.py"
    text = definitions.read_text(encoding="utf-8")
    definitions.write_text(text.replace("\nGAMES = (", '\nGAMES = ("peaks", '), encoding="utf-8")
    path = [str(tmp_path), str(tmp_path / "host"), os.environ["PYTHONPATH"]]
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(path))
    monkeypatch.setenv("PYTHONIOENCODING", "utf-8")
    return tmp_path


@pytest.fixture
def start(source):
    """Starts a command that keeps running, and returns the first address that it prints."""
    processes = []

    def start(*words):
        process = subprocess.Popen([*COMMAND, *words], stdout=subprocess.PIPE, encoding="utf-8")
        processes.append(process)
        addresses = (re.search(r"\w+://127\.0\.0\.1:\d+", line) for line in process.stdout)
        return next(filter(None, addresses))[0]

    yield start
    for process in processes:
        process.terminate()
        process.communicate(timeout=PATIENCE_S)


@pytest.mark.slow
def test_on_the_command_line(source):
    assert "Peaks and Passes (peaks) with nobody" in run("import", "--sample", "peaks")
    run("import", "-", given=json.dumps(PARTY))
    climb = json.loads(run("do", "climb", "who=Al", "needs=7", "--dice", "2,4", "--json"))
    assert (climb["verdict"], climb["why"]) == ("Failure", ["6 vs 7"])
    assert json.loads(run("export"))["characters"][0]["grip"] == 2
    odds = json.loads(run("odds", "climb", "who=Al", "needs=7", "--json"))
    assert odds["outcomes"]["success"] == "7/12"
    assert "Al: Climb" in run("recap")
    assert json.loads(run("fairness", "--json"))


def test_on_the_page_and_the_handheld(start, visit):
    page = visit(start("demo", "--no-browser", "--http-port", "0"))
    page.request.post(f"{page.url}api/campaigns?name=Alps", data=PARTY, fail_on_status_code=True)
    expect(page.locator("#game")).to_have_text("Peaks and Passes")
    expect(field(page, "Al", "Grip")).to_have_value("3")
    climbs = page.locator("#log .entry", has_text="Al: Climb")

    page.get_by_role("button", name="Play as Al").click()
    expect(page.locator('#menu [value="climb"]')).to_be_checked()
    page.locator("#go").click()
    expect(climbs).to_have_count(1)
    expect(climbs.locator(".origin")).to_have_text("laptop")

    def press(key, then):
        page.locator("#simulator").get_by_role("button", name=key, exact=True).click()
        expect(page.locator("#screen-text")).to_contain_text(then)

    expect(page.locator(".link")).to_contain_text("In step")
    press("Back", then="Party")
    press("OK", then="Grip")
    press("OK", then="Climb")
    press("OK", then="Needs")
    press("OK", then="vs 7")
    expect(climbs).to_have_count(2)
    expect(climbs.first.locator(".origin")).not_to_have_text("laptop")


def test_a_package_on_the_laptop_adds_to_the_players_view(source, start, visit):
    add_files(source, "host")
    run("import", "-", given=json.dumps(PARTY))
    tracker = start("serve", "--no-browser", "--no-discover", "--http-port", "0")
    expect(card(visit(f"{tracker}/players"), "Al")).to_contain_text(re.compile(r"Grip\s*3"))
