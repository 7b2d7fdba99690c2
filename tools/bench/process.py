"""Starts dicetower as a user does, with data and compiled bytecode in a folder of its own."""

import os
import sys
from pathlib import Path

import dicetower
import shared_rules

# What the `dicetower` script that pip writes does.
DICETOWER = [sys.executable, "-c", "import re, sys; from dicetower.cli.main import main; main()"]


def environment(home: Path, data: Path | None = None) -> dict[str, str]:
    """Returns a child's variables. With no `data`, it finds that folder the usual, slower way."""
    ours = ("PYTHON", "DICETOWER_", "XDG_")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    sources = (str(Path(each.__file__ or "").parents[1]) for each in (dicetower, shared_rules))
    # Windows is asked where the user's folder is, whatever HOME says.
    place = "DICETOWER_HOME" if data or sys.platform == "win32" else "HOME"
    return kept | {
        place: str(data or home),
        "PYTHONPATH": os.pathsep.join(sources),
        "PYTHONPYCACHEPREFIX": str(home / "bytecode"),
    }
