"""Runs under MicroPython: makes a flash image from a folder, or prints the files of one."""

# MicroPython has no pathlib.
# ruff: noqa: PTH102, PTH116, PTH123, PTH208

import os

from flash_chip import Chip, fill, install, mount


def walk(top):
    """Each path under it, and whether that is a folder."""
    paths = sorted(os.listdir(top))
    for path in paths:
        is_folder = os.stat(f"{top}/{path}")[0] & 0x4000
        if is_folder:
            paths += [f"{path}/{name}" for name in sorted(os.listdir(f"{top}/{path}"))]
        yield path, is_folder


def make(image, folder, empty_folder, free_bytes):
    install(image, empty_folder, 256)
    for path, is_folder in walk(folder):
        if is_folder:
            os.mkdir(path)
        else:
            with open(f"{folder}/{path}", "rb") as source, open(path, "wb") as target:
                target.write(source.read())
    if free_bytes is not None:
        fill(free_bytes)


def show(image):
    mount(Chip(image))
    for path, is_folder in walk("/flash"):
        if is_folder:
            print((path + "/").encode().hex(), "")
        else:
            with open(path, "rb") as file:
                print(path.encode().hex(), file.read().hex())
