"""A test that lacks its program is skipped with advice, and fails in CI."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support import programs
from tests.support.paths import ROOT

pytestmark = pytest.mark.slow

VARIABLES = {"micropython": programs.MICROPYTHON_VARIABLE, "chromium": programs.CHROMIUM_VARIABLE}
ADVICE = {"micropython": programs.MICROPYTHON_ADVICE, "chromium": programs.CHROMIUM_ADVICE}

needs_shell = pytest.mark.skipif(sys.platform == "win32", reason="the fakes are shell scripts")


def fake(path, prints="1 28"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\necho {prints}\n")
    path.chmod(0o755)
    return str(path)


def run_a_test_that_needs(name, location, folder, ci):
    """Run a pytest of its own, with the project's settings and fixtures."""
    shutil.copy(ROOT / "tests" / "conftest.py", folder)
    test = f"def test_it({name}):\n    assert {name} == {location!r}\n"
    (folder / "test_inner.py").write_text(test, encoding="utf-8")
    settings = ["-c", str(ROOT / "pyproject.toml"), "--basetemp", str(folder / "temp")]
    return subprocess.run(
        [sys.executable, "-m", "pytest", *settings, "-p", "no:cacheprovider", "test_inner.py"],
        cwd=folder,
        env=os.environ | {"CI": ci, VARIABLES[name]: location},
        capture_output=True,
        text=True,
        check=False,
    )


@pytest.mark.parametrize("name", VARIABLES)
@pytest.mark.parametrize(
    ("ci", "status", "outcome"), [("", 0, "1 skipped"), ("true", 1, "1 error")]
)
def test_a_missing_program_skips_but_fails_in_ci(tmp_path, name, ci, status, outcome):
    result = run_a_test_that_needs(name, str(tmp_path / "absent"), tmp_path, ci)
    assert result.returncode == status, result.stdout
    assert outcome in result.stdout
    assert ADVICE[name] in result.stdout


@needs_shell
@pytest.mark.parametrize("name", VARIABLES)
def test_a_program_that_is_there_reaches_the_test(tmp_path, name):
    result = run_a_test_that_needs(name, fake(tmp_path / name), tmp_path, "true")
    assert "1 passed" in result.stdout


@pytest.fixture
def bare(tmp_path, monkeypatch):
    """A machine with nothing named, an empty bin/ for its PATH, and nothing in .tools/."""
    for variable in VARIABLES.values():
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setattr(programs, "MICROPYTHON_PREFIX", tmp_path / "installed")
    return tmp_path


@needs_shell
@pytest.mark.parametrize(
    ("version", "chosen"),
    [("1 24", "bin"), ("2 0", "bin"), ("1 23", "installed/bin"), ("nonsense", "installed/bin")],
)
def test_micropython_comes_from_path_only_if_new_enough(bare, version, chosen):
    fake(bare / "bin" / "micropython", version)
    fake(bare / "installed" / "bin" / "micropython")
    assert programs.find_micropython() == str(bare / chosen / "micropython")


def test_cpython_is_not_taken_for_micropython(monkeypatch):
    monkeypatch.setenv(programs.MICROPYTHON_VARIABLE, sys.executable)
    assert programs.find_micropython() is None


@needs_shell
def test_chromium_is_found_on_path_under_another_name(bare):
    path = fake(bare / "bin" / "google-chrome")
    assert programs.find_chromium() == path
