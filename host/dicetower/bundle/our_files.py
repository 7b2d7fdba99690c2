"""Recognises dicetower's own files on a board, which may be replaced without asking."""

from __future__ import annotations

import zlib
from pathlib import PurePosixPath

from dicetower.firmware_files import firmware_files

MAIN = "main.py"
BUNDLE = "bundle.mpy"
# What a board whose firmware is not whole answers to any line.
UNFLASHED = b"dicetower: needs flashing"
LOOSE_FOLDERS = ("lib", "handheld", "shared_rules")
FOLDER = -1  # In place of a size.

# Other projects install modules of the same names in lib/, but none as small as these stand-ins.
_STAND_IN_BYTES = 100


def _stamp(body: bytes) -> bytes:
    return b"# Written by dicetower flash (%08x)\n" % zlib.crc32(body)


def stamped(source: str) -> bytes:
    """Adds a first line with a checksum, by which the file is recognised unless it is edited."""
    return _stamp(source.encode()) + source.encode()


def is_our_main(content: bytes) -> bool:
    """Says whether a main.py is ours, or is empty as after an interrupted copy."""
    content = content.replace(b"\r\n", b"\n")
    body = content.partition(b"\n")[2]
    return not content or content == _stamp(body) + body


def is_our_bundle(start: bytes) -> bool:
    """Says whether a bundle is ours from its first bytes, since its end may be missing."""
    return not start or (start.startswith(b"M") and b"\x0cBundle\0" in start and b"/fw\0" in start)


def stale_paths(sizes: dict[str, int]) -> list[str]:
    """Lists the firmware's loose files, and the folders that they leave empty, in order.

    Somebody else may have a handheld/app.py too, so it takes a file in one of our inner packages to
    show that they are ours. Those go last, so that a run that is cut short is still recognised.
    """
    known = {name.removesuffix(".py") for name in firmware_files() if "/" in name}
    packages = {str(folder) for name in known for folder in PurePosixPath(name).parents}
    files = [
        path
        for path, size in sizes.items()
        if size != FOLDER
        and _module(path) in known
        and not (path.startswith("lib/") and size > _STAND_IN_BYTES)
    ]
    if not any(_module(path).count("/") > 1 for path in files):
        files = []
    stale = sorted(files, key=lambda path: (_module(path).count("/"), path))
    for folder in sorted(sizes, reverse=True):
        ours = folder.removesuffix("/__pycache__") in packages and sizes[folder] == FOLDER
        inside = [path for path in sizes if path.startswith(folder + "/")]
        if ours and set(inside) <= set(stale) and (inside or folder != "lib"):
            stale.append(folder)
    return stale


def _module(path: str) -> str:
    """Returns the module that a .py, .mpy or cached .pyc file holds, as a path with no suffix."""
    folder, cached, name = path.partition("/__pycache__/")
    if cached and name.endswith(".pyc"):
        return f"{folder}/{name.partition('.')[0]}"
    stem, _, suffix = path.rpartition(".")
    return stem if suffix in ("py", "mpy") else ""
