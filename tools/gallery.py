"""Plays through every screen of the handheld, and writes each as a PNG.

usage: python3 tools/dev.py run tools/gallery.py [FOLDER]

FOLDER (build/gallery) gets a file for each. The manual's pictures of them are rewritten too.
"""

from __future__ import annotations

import re
import sys
import tempfile
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import Image, ImageDraw, ImageFont, ImageOps

from tests.support.button_driver import Player
from tests.support.every_screen import error_screens, scenes, wireless, wrong_driver

if TYPE_CHECKING:
    pass

ROOT = Path(__file__).resolve().parent.parent
IMAGES = ROOT / "docs" / "images"
HEADLINE = ("quick roll", "a fight", "check", "enter a die", "critical damage", "check result")
# Shown one by one in the guide, from docs/images/screens.
IN_THE_GUIDE = (
    "first start",
    "quick roll",
    "menu",
    "party",
    "sheet",
    "actions",
    "attack",
    "enter a die",
    "the save",
    "critical damage",
    "its second page",
    "what is due",
    "a fight",
    "fix or undo",
    "corrected",
    "history",
    "a d100 by digits",
    "an ordinary d12",
    "testing a die",
    "a player's party",
    "shared, and locked",
    "the GM's code",
    "changed on both",
    "campaigns",
    "flash is full",
    "self-test",
    "its buttons",
    "its list",
)
_SCALE = 2
_MARGIN = 12
_CAPTION = 20


def picture(pixels: bytes) -> Image.Image:
    lit = bytes(
        255 * (pixels[y // 8 * 128 + x] >> y % 8 & 1) for y in range(64) for x in range(128)
    )
    image = Image.frombytes("L", (128, 64), lit)
    image = image.resize((128 * _SCALE, 64 * _SCALE), Image.Resampling.NEAREST)
    return ImageOps.expand(image, 2 * _SCALE, 0)


def sheet(pictures: dict[str, Image.Image], columns: int) -> Image.Image:
    first = next(iter(pictures.values()))
    width, height = first.width + _MARGIN, first.height + _MARGIN + _CAPTION
    rows = -(-len(pictures) // columns)
    page = Image.new("L", (columns * width + _MARGIN, rows * height + _MARGIN), 235)
    font = ImageFont.load_default(14)
    for number, (name, image) in enumerate(pictures.items()):
        x, y = _MARGIN + number % columns * width, _MARGIN + number // columns * height
        page.paste(image, (x, y))
        ImageDraw.Draw(page).text((x, y + image.height + 3), name, 40, font)
    return page


def main(folder: Path, images: Path = IMAGES) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        player = Player(Path(scratch) / "flash")
        names = chain(
            scenes(player, Path(scratch)),
            wireless(player),
            wrong_driver(player),
            error_screens(player),
        )
        pictures = {name: picture(player.pixels()) for name in names}
    folder.mkdir(parents=True, exist_ok=True)
    for number, (name, image) in enumerate(pictures.items(), 1):
        image.save(folder / f"{number:02}-{name.replace(' ', '-')}.png")
    sheet(pictures, 5).save(images / "gallery.png", optimize=True)
    sheet({name: pictures[name] for name in HEADLINE}, 3).save(images / "handheld.png")
    (images / "screens").mkdir(exist_ok=True)
    for name in IN_THE_GUIDE:
        stem = re.sub(r"\W+", "-", name.replace("'", "").lower())
        pictures[name].save(images / "screens" / f"{stem}.png", optimize=True)
    print(f"Wrote {len(pictures)} screens to {folder}")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else ROOT / "build" / "gallery")
