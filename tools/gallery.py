"""Plays through every screen of the handheld, and writes each as a PNG.

usage: python3 tools/dev.py run tools/gallery.py [FOLDER]

FOLDER (build/gallery) gets a file for each. The manual's two sheets of them are rewritten too.
"""

from __future__ import annotations

import sys
import tempfile
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import Image, ImageDraw, ImageFont, ImageOps

from dicetower.campaign.database import open_database
from dicetower.samples import import_sample
from dicetower.sim.cable import sync
from dicetower.sim.flash import CAPACITY
from tour import Player

if TYPE_CHECKING:
    from collections.abc import Iterator

ROOT = Path(__file__).resolve().parent.parent
IMAGES = ROOT / "docs" / "images"
HEADLINE = ("quick roll", "party", "attack", "enter a die", "critical damage", "check result")
_SCALE = 2
_MARGIN = 12
_CAPTION = 20


def scenes(player: Player, home: Path) -> Iterator[str]:
    """Yields each screen's name while it is showing."""
    with open_database(home) as database:
        yield from _quick(player)
        for game, play in (("bastionland", _bastionland), ("critical", _critical), ("exp", _exp)):
            import_sample(database, game)
            sync(player, database, move=True)
            yield from play(player)


def _quick(player: Player) -> Iterator[str]:
    yield "first start"
    player.press("ok", "ok", "down", "down", "down", "down", "left", "up", "up")
    player.press("left", "left", "up", "up", "ok")
    yield "quick roll"
    player.menu()
    yield "menu"
    player.pick("Party")
    yield "no party"
    player.menu("About")
    yield "about"


def _bastionland(player: Player) -> Iterator[str]:
    player.menu("Party")
    yield "party"
    player.press("down", "down", "right")
    yield "sheet"
    player.press("back", "ok")
    yield "actions"
    player.pick("Attack")
    player.set("Dice", "Real")
    player.set("Target", "Mock Heron")
    yield "attack"
    player.press("ok")
    player.enter(2)
    yield "enter a die"
    player.press("back")
    yield "back in mid-roll"
    player.pick("Carry on")
    player.enter(5)
    yield "the save"
    player.enter(15)
    yield "critical damage"
    player.press("down")
    yield "its second page"
    player.press("left")
    yield "fix or undo"
    player.pick("Change 5")
    yield "correct a face"
    player.enter(3)
    yield "corrected"
    player.press("ok")
    player.pick("Ada", "Save")
    player.press("ok")
    player.enter(4)
    yield "save result"
    player.menu("History")
    yield "history"
    player.press("down", "ok")
    yield "from the history"
    player.menu("Undo last")
    yield "undo last"
    player.press("ok")
    yield "undone"
    player.menu("Party", "Mock Heron", "Attack")
    player.set("Dice", "Auto")
    player.set("Bonus", "d20")
    player.press("ok")
    yield "a generated roll waits"
    player.press("ok")


def _critical(player: Player) -> Iterator[str]:
    player.menu("Party")
    yield "Critical party"
    player.pick("Rook")
    player.set("Dice", "Real")
    player.set("Skill", "Combat")
    yield "check"
    player.press("ok")
    yield "Critical's D12"
    player.enter(2)
    yield "check result"
    player.press("right")
    player.set("Skill", "Know-how")
    player.set("Hero token", "Yes")
    player.press("ok")
    player.enter("X", 3)
    yield "reroll"
    player.pick("Keep it")
    yield "critical failure"
    player.press("ok")
    player.pick("Mercenary")
    yield "an NPC's card"


def _exp(player: Player) -> Iterator[str]:
    player.menu("Party", "Tansy")
    player.set("Dice", "Real")
    player.set("Bonus", 20)
    yield "task"
    player.press("ok")
    player.enter(4)
    yield "a d100 by digits"
    player.enter(2)
    yield "task result"


def troubles(player: Player) -> Iterator[str]:
    player.menu("Quick roll")
    player.flash.capacity = 0
    player.press("ok")
    yield "flash is full"
    player.flash.capacity = CAPACITY
    player.menu("Quick roll")
    player.flash.folder.joinpath("data", "campaigns").rename(player.flash.folder / "lost")
    player.press("ok")
    yield "an error"
    player.flash.folder.joinpath("data", "campaigns").touch()
    player.restart()
    yield "cannot start"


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
        names = chain(scenes(player, Path(scratch)), troubles(player))
        pictures = {name: picture(player.pixels()) for name in names}
    folder.mkdir(parents=True, exist_ok=True)
    for number, (name, image) in enumerate(pictures.items(), 1):
        image.save(folder / f"{number:02}-{name.replace(' ', '-')}.png")
    sheet(pictures, 4).save(images / "gallery.png", optimize=True)
    sheet({name: pictures[name] for name in HEADLINE}, 3).save(images / "handheld.png")
    print(f"Wrote {len(pictures)} screens to {folder}")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else ROOT / "build" / "gallery")
