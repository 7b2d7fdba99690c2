"""Runs under MicroPython: the part of a Pico W's flash that littlefs has, kept in a file."""

# MicroPython has neither pathlib nor contextlib.
# ruff: noqa: PTH123, PTH208, SIM105, SIM115

import os

import vfs

BLOCK, BLOCKS = 4096, 212
ERASE = 6
_COUNT, _SIZE = 4, 5
_MOUNT = "/flash"
_BLANK = b"\xff" * 256


class Chip:
    def __init__(self, image: str) -> None:
        self.file = open(image, "r+b")

    def readblocks(self, block: int, buffer: bytearray, offset: int) -> None:
        self.file.seek(block * BLOCK + offset)
        self.file.readinto(buffer)

    def writeblocks(self, block: int, buffer: bytes, offset: int) -> None:
        self.file.seek(block * BLOCK + offset)
        self.file.write(buffer)

    def erase(self, block: int) -> None:
        self.file.seek(block * BLOCK)
        for _ in range(BLOCK // len(_BLANK)):
            self.file.write(_BLANK)

    def ioctl(self, operation: int, block: int) -> int:
        if operation == ERASE:
            self.erase(block)
        return BLOCKS if operation == _COUNT else BLOCK if operation == _SIZE else 0


def mount(chip: Chip, program_bytes: int = 256, dated: bool = True) -> None:
    """Mounts the chip as the current folder. Where this raises, a Pico would wipe its flash.

    A board dates its files, and the dates sway which blocks littlefs picks.
    """
    filesystem = vfs.VfsLfs2(chip, progsize=program_bytes, mtime=dated)
    unmount(_MOUNT)
    vfs.mount(filesystem, _MOUNT)
    os.chdir(_MOUNT)


def unmount(place: str) -> None:
    try:
        vfs.umount(place)
    except OSError:
        pass  # Nothing was mounted there.


def install(image: str, firmware: str, program_bytes: int) -> Chip:
    """Makes a new chip, with all that is in the firmware's folder copied to it."""
    with open(image, "wb") as file:
        for _ in range(BLOCKS * BLOCK // len(_BLANK)):
            file.write(_BLANK)
    chip = Chip(image)
    vfs.VfsLfs2.mkfs(chip, progsize=program_bytes)
    mount(chip, program_bytes, dated=False)
    for name in sorted(os.listdir(firmware)):
        with open(firmware + "/" + name, "rb") as source, open(name, "wb") as target:
            while target.write(source.read(256)):
                pass
    return chip


def free_bytes() -> int:
    sizes = os.statvfs(_MOUNT)
    return sizes[1] * sizes[3]


def fill(leaving_bytes: int) -> None:
    """Takes up flash with a file of no use, until that much is free."""
    with open("filler", "wb") as file:
        while free_bytes() > leaving_bytes:
            file.write(_BLANK * (BLOCK // len(_BLANK)))
            file.flush()
