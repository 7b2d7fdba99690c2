"""Makes the development environment, in .venv and .tools, and starts programs in it."""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

from tests.support import programs

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if sys.platform == "win32" else "bin")
CONSTRAINTS = ROOT / "tools" / "constraints.txt"
STUB_PACKAGES = {"rp2": "micropython-rp2-rpi-pico-w-stubs", "esp32": "micropython-esp32-stubs"}
MICROPYTHON_PACKAGE = "micropython=1.28.0"


class SetupError(Exception):
    """The environment could not be made. The message says what to do about it."""


def program(name: str) -> Path:
    return SCRIPTS / (f"{name}.exe" if sys.platform == "win32" else name)


def stubs_folder(board: str) -> Path:
    return ROOT / ".tools" / f"stubs-{board}"


def variables() -> dict[str, str]:
    """The environment variables for a child: as if .venv were activated."""
    path = os.pathsep.join([str(SCRIPTS), os.environ.get("PATH", os.defpath)])
    return {**os.environ, "PATH": path, "VIRTUAL_ENV": str(VENV)}


def install_runtime() -> None:
    _install_project(".", "dicetower", ["runtime"])


def install_development() -> None:
    _install_project(".[dev]", "dicetower and its development tools", ["development", "runtime"])


def install_stubs() -> None:
    """Give each board's stubs a folder of their own, as they all define the same modules."""
    for board, package in STUB_PACKAGES.items():
        folder = stubs_folder(board)
        stamp = folder / "installed.stamp"
        inputs = _digest(package, CONSTRAINTS)
        if not _is_current(stamp, inputs):
            shutil.rmtree(folder, ignore_errors=True)
            _pip_install(package, ["--target", str(folder), package])
            stamp.write_text(inputs)


def install_micropython() -> None:
    """Find or install MicroPython, and name it to child processes.

    Going without is not an error here: the tests that need it skip, or fail in CI.
    """
    found = programs.find_micropython()
    micromamba = shutil.which("micromamba")
    if not found and micromamba and not os.environ.get(programs.MICROPYTHON_VARIABLE):
        print("Installing MicroPython from conda-forge ...", flush=True)
        # micromamba refuses a folder that an interrupted attempt left behind.
        shutil.rmtree(programs.MICROPYTHON_PREFIX, ignore_errors=True)
        create = [micromamba, "create", "--yes", "--quiet", "-p", str(programs.MICROPYTHON_PREFIX)]
        channel = ["--override-channels", "-c", "conda-forge"]
        if subprocess.call([*create, *channel, MICROPYTHON_PACKAGE]):
            print(f"micromamba could not install {MICROPYTHON_PACKAGE}.", file=sys.stderr)
        found = programs.find_micropython()
    if found:
        os.environ[programs.MICROPYTHON_VARIABLE] = found
    else:
        print(programs.MICROPYTHON_ADVICE, file=sys.stderr)


def hand_over(name: str, args: list[str]) -> int:
    """Run one of the environment's programs, leaving Ctrl-C and other signals to it."""
    command = [str(program(name)), *args]
    sys.stdout.flush()
    if os.name == "posix":
        os.execve(command[0], command, variables())
    # On Windows, exec would give the prompt back while the program still runs.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command, env=variables())


def _install_project(requirement: str, title: str, provides: list[str]) -> None:
    stamps = [VENV / f"{name}.stamp" for name in provides]
    # An editable install points at the checkout, so moving that is a change too.
    inputs = _digest(str(ROOT), ROOT / "pyproject.toml", CONSTRAINTS)
    if program("python").exists() and _is_current(stamps[0], inputs):
        return
    _make_venv()
    # A failed install can leave any mixture of versions, which no old stamp may vouch for.
    for stale in VENV.glob("*.stamp"):
        stale.unlink()
    _pip_install(title, ["--editable", requirement])
    for stamp in stamps:
        stamp.write_text(inputs)


def _make_venv() -> None:
    probe = [str(program("python")), "-c", "import pip, sys; sys.exit(sys.version_info < (3, 11))"]
    if program("python").exists() and not subprocess.call(probe, stderr=subprocess.DEVNULL):
        return
    print("Making a virtual environment in .venv ...", flush=True)
    # Captured, or Ctrl-C would print venv's traceback.
    command = [sys.executable, "-m", "venv", "--clear", str(VENV)]
    made = subprocess.run(command, capture_output=True, text=True, check=False)
    if made.returncode:
        raise SetupError(
            f"{made.stdout}{made.stderr}"
            f"Could not make a virtual environment in {VENV}. If Python's venv or ensurepip "
            "module is missing, install it (`apt install python3-venv` on Debian and Ubuntu)."
        )


def _pip_install(title: str, args: list[str]) -> None:
    print(f"Installing {title} ...", flush=True)
    pip = [str(program("python")), "-m", "pip", "--disable-pip-version-check", "--quiet"]
    if subprocess.call([*pip, "install", "--constraint", str(CONSTRAINTS), *args], cwd=ROOT):
        raise SetupError(
            f"pip could not install {title}; its reason is above. "
            "Check the network and try again, or delete .venv to start afresh."
        )


def _digest(name: str, *files: Path) -> str:
    parts = [os.fsencode(name), *(file.read_bytes() for file in files)]
    return hashlib.sha256(b"\0".join(parts)).hexdigest()


def _is_current(stamp: Path, inputs: str) -> bool:
    return stamp.is_file() and stamp.read_text() == inputs
