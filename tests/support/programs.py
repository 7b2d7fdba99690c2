"""Finds the two programs that the tests need and pip cannot install."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.paths import ROOT

MICROPYTHON_VARIABLE = "DICETOWER_MICROPYTHON"
CHROMIUM_VARIABLE = "DICETOWER_CHROMIUM"
OLDEST_MICROPYTHON = (1, 24)
MICROPYTHON_PREFIX = ROOT / ".tools" / "micropython"

MICROPYTHON_ADVICE = (
    "MicroPython 1.24 or later was not found: put `micropython` on PATH, name it in "
    f"{MICROPYTHON_VARIABLE}, or install micromamba and run `python3 tools/dev.py test`"
)
CHROMIUM_ADVICE = (
    "Chromium was not found: install it (`apt install chromium` on Debian) or Google Chrome, "
    f"or name it in {CHROMIUM_VARIABLE}"
)


def in_ci() -> bool:
    return os.environ.get("CI", "").lower() == "true"


def find_micropython() -> str | None:
    """A MicroPython that is new enough: the one named, else from PATH, else from .tools/."""
    installed = str(MICROPYTHON_PREFIX / "bin" / "micropython")
    found = _executables(MICROPYTHON_VARIABLE, ["micropython", installed])
    return next((path for path in found if _micropython_version(path) >= OLDEST_MICROPYTHON), None)


def find_chromium() -> str | None:
    """The browser named, else one from PATH, else one where this system's installers put it."""
    names = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"]
    return next(iter(_executables(CHROMIUM_VARIABLE, names + _usual_chromium_places())), None)


def _executables(variable: str, candidates: list[str]) -> list[str]:
    # A setting is final: falling back would test another program than the one asked for.
    named = os.environ.get(variable)
    found = map(shutil.which, [named] if named else candidates)
    return [str(Path(path).absolute()) for path in found if path]


def _micropython_version(path: str) -> tuple[int, ...]:
    # Not --version, which gives only a commit hash in conda-forge's build.
    # Importing `micropython` turns away any other interpreter.
    code = "import micropython, sys; print(*sys.implementation.version[:2])"
    try:
        answer = subprocess.run([path, "-c", code], capture_output=True, check=True, timeout=30)
        return tuple(int(part) for part in answer.stdout.split())
    except (OSError, ValueError, subprocess.SubprocessError):
        return ()


def _usual_chromium_places() -> list[str]:
    if sys.platform == "darwin":
        folders = [Path("/Applications"), Path.home() / "Applications"]
        programs = [f"{app}.app/Contents/MacOS/{app}" for app in ("Chromium", "Google Chrome")]
    elif sys.platform == "win32":
        variables = ("LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)")
        folders = [Path(os.environ[name]) for name in variables if name in os.environ]
        programs = [
            "Chromium/Application/chrome.exe",
            "Google/Chrome/Application/chrome.exe",
            "Microsoft/Edge/Application/msedge.exe",
        ]
    else:
        folders = [Path("/")]
        programs = ["snap/bin/chromium", "opt/google/chrome/chrome"]
    return [str(folder / program) for program in programs for folder in folders]
