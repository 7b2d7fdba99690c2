"""Build the glyph modules of firmware/handheld/ui from the pixel art in tools/fonts.

Run `python tools/make_fonts.py` after editing the art. An art file holds these lines:

    ; text        a comment
    height 8      rows in every glyph
    gap 1         blank columns between glyphs
    : a b U+0020  names, then `height` lines with those glyphs side by side ("#" is ink)
    = é e acute   a glyph made by laying others of one width on top of each other

A name is a character or its code point. Any longer name is a part, which is left out of the
firmware, except that `missing` is what gets drawn for a character that the font lacks.
"""

from __future__ import annotations

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))  # It needs no environment.

from tests.support.font_art import Art, load
from tests.support.paths import ROOT

OUTPUT = ROOT / "firmware" / "handheld" / "ui"
# Each has a module of its own, so that the firmware can load it only while it is on screen.
MODULES = {"glyphs.py": "small", "large_glyphs.py": "large", "huge_glyphs.py": "huge"}
BYTES_PER_LINE = 22

HEADER = '''\
"""Glyph data, built from tools/fonts by tools/make_fonts.py. Edit the art, not this file.

A font is (height, gap, others, slots, steps, columns). A character's code is its own below 128, or
128 + n for the nth of `others`, which has three bytes of UTF-8 for each. By code, `steps` has its
width with the gap, and `slots` its place in `columns`; slot 0 stands for a missing character. A
slot has a run of columns for each 8 rows, padded to the widest step, with the top row in bit 0.
"""
'''


def page_of(rows: list[str], top: int) -> bytes:
    """The eight rows from `top` down, as MONO_VLSB columns."""
    return bytes(
        sum(1 << bit for bit, pixel in enumerate(column) if pixel == "#")
        for column in zip(*rows[top : top + 8], strict=True)
    )


def bytes_literals(data: bytes) -> list[str]:
    return [
        'b"' + "".join(f"\\x{byte:02x}" for byte in data[at : at + BYTES_PER_LINE]) + '"'
        for at in range(0, len(data), BYTES_PER_LINE)
    ]


def constant(name: str, art: Art) -> list[str]:
    names = ["missing", *(glyph for glyph in art.glyphs if len(glyph) == 1)]
    others = [glyph for glyph in names[1:] if not glyph.isascii()]
    slots = [names.index(x) if x in names else 0 for x in [*map(chr, range(128)), *others]]
    steps = [len(art.glyphs[names[slot]][0]) + art.gap for slot in slots]
    columns = b"".join(
        page_of(art.glyphs[glyph], top).ljust(max(steps), b"\0")
        for glyph in names
        for top in range(0, art.height, 8)
    )
    spelt = b"".join(glyph.encode().ljust(3) for glyph in others)
    fields = [f"{art.height},", f"{art.gap},"]
    for data in (spelt, bytes(slots), bytes(steps), columns):
        fields += item(bytes_literals(data))
    return [f"{name}: tuple[int, int, bytes, bytes, bytes, bytes] = (", *indent(fields), ")"]


def item(literals: list[str]) -> list[str]:
    return [*literals[:-1], literals[-1] + ","]


def indent(lines: list[str]) -> list[str]:
    return ["    " + line for line in lines]


def build(module: str) -> str:
    font = MODULES[module]
    return "\n".join([HEADER, "# fmt: off", "", *constant(font.upper(), load(font)), ""])


def main() -> None:
    for module in MODULES:
        (OUTPUT / module).write_text(build(module), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
