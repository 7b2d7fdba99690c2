"""Explains why a serial port is forbidden or missing, without opening any."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from pathlib import Path

_PROCESSES = Path("/proc")
_SERVICES = {
    "ModemManager": (
        "ModemManager is running. It may hold a new port for some seconds: wait, or give the "
        'board a udev rule with ENV{ID_MM_DEVICE_IGNORE}="1".'
    ),
    "brltty": (
        "brltty is running. It may take a CH340 or CP210x adapter for a braille display, and "
        "the port then disappears. Remove it if you do not use one."
    ),
}


def why_denied(port: str) -> str:
    """Explains why this user may not open the port, or returns "" if they may."""
    if sys.platform == "win32" or not Path(port).exists() or os.access(port, os.R_OK | os.W_OK):
        return ""
    import getpass
    import grp

    status = Path(port).stat()
    with suppress(KeyError, OSError):
        group, user = grp.getgrgid(status.st_gid), getpass.getuser()
        if status.st_gid and status.st_mode & 0o060 == 0o060:
            if user in group.gr_mem:
                return f"You may not open it yet: log in again, so that {group.gr_name} counts."
            return (
                f"You may not open it. Run `sudo usermod -aG {group.gr_name} {user}`, "
                "and log in again."
            )
    return "You may not open it, and no group may: it needs a udev rule."


def interfering_services() -> list[str]:
    """Warns of the running Linux services that are known to take serial ports."""
    running = set()
    for name in _PROCESSES.glob("[0-9]*/comm"):
        with suppress(OSError):
            running.add(name.read_text(errors="replace").strip())
    return [advice for name, advice in _SERVICES.items() if name in running]
