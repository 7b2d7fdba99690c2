"""Puts MicroPython on a Pico that shows as a drive, as one does with BOOTSEL held or when new."""

from __future__ import annotations

import os
import re
import struct
import sys
from contextlib import suppress
from pathlib import Path
from string import ascii_uppercase
from typing import NamedTuple

from shared_rules.errors import Refusal

MAGIC = b"UF2\nWQ]\x9e"
_END = b"0o\xb1\n"
_BLOCK = 512
_HAS_FAMILY = 0x2000
_FAMILIES = {0xE48BFF56: "RP2040", 0xE48BFF59: "RP2350", 0xE48BFF5A: "RP2350"}  # Arm, RISC-V.
_LABELS = {"RPI-RP2": "RP2040", "RP2350": "RP2350"}
BOARDS = {"RP2040": ("pico", "pico-w"), "RP2350": ("pico2", "pico2-w")}


class Drive(NamedTuple):
    path: Path
    chip: str


def drive_at(path: Path) -> Drive | None:
    with suppress(OSError, ValueError):
        info = (path / "INFO_UF2.TXT").read_text(encoding="ascii", errors="replace")
        for label, chip in _LABELS.items():
            if f"Board-ID: {label}" in info:
                return Drive(path, chip)
    return None


def _mount_points() -> list[Path]:
    if sys.platform == "win32":
        return [Path(f"{letter}:/") for letter in ascii_uppercase[2:]]
    if sys.platform == "darwin":
        return [path for label in _LABELS for path in Path("/Volumes").glob(f"{label}*")]
    try:
        mounts = [line.split() for line in Path("/proc/mounts").read_bytes().splitlines()]
    except OSError:
        return []
    places = [place for _, place, kind, *_ in mounts if kind in (b"vfat", b"msdos")]
    unescaped = (re.sub(rb"\\(\d{3})", lambda octal: bytes([int(octal[1], 8)]), x) for x in places)
    return [Path(os.fsdecode(place)) for place in unescaped]


def drives() -> list[Drive]:
    return [drive for path in _mount_points() if (drive := drive_at(path))]


def unmounted() -> str:
    """Advises on mounting a Pico's drive that Linux has seen and not mounted, or returns ""."""
    for label in _LABELS:
        if (device := Path("/dev/disk/by-label", label)).exists():
            return f"A Pico is waiting as a drive. Mount it: udisksctl mount -b {device}"
    return ""


def chip_of(image: bytes) -> str:
    """Returns the chip that an image is for.

    It refuses an image that a Pico would accept and then not run.
    """
    blocks = [image[at : at + _BLOCK] for at in range(0, len(image), _BLOCK)]
    if len(image) % _BLOCK or not all(x.startswith(MAGIC) and x.endswith(_END) for x in blocks):
        raise Refusal("it is damaged or cut short: download it again")
    chips, numbers, counts, program = set(), set(), set(), []
    for block in blocks:
        flags, _, size, number, count, family = struct.unpack_from("<6I", block, 8)
        # An RP2350's image starts with one block of another family, which works around an erratum.
        if flags & _HAS_FAMILY and family in _FAMILIES:
            chips.add(_FAMILIES[family])
            numbers.add(number)
            counts.add(count)
            program.append(block[32 : 32 + size])
    if len(chips) != 1:
        raise Refusal("it is not for an RP2040 or an RP2350. An ESP32 takes the .bin")
    if counts != {len(numbers)}:
        raise Refusal("it is damaged or cut short: download it again")
    if b"MicroPython" not in b"".join(program):
        raise Refusal("it does not hold MicroPython")
    return chips.pop()


def copy(image: bytes, drive: Drive) -> None:
    written = False
    try:
        with (drive.path / "firmware.uf2").open("wb") as file:
            file.write(image)
            written = True
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        # The Pico restarts with the last block, and takes the drive away before it is closed.
        if not written:
            raise Refusal(f"cannot write to {drive.path}: {error.strerror}") from None
