"""Reads the fonts' pixel art, whose format is given in tools/make_fonts.py."""

from __future__ import annotations

from dataclasses import dataclass, field

from tests.support.paths import ROOT

ART = ROOT / "tools" / "fonts"


@dataclass
class Art:
    height: int = 0
    gap: int = 0
    glyphs: dict[str, list[str]] = field(default_factory=dict)

    def add(self, label: str, rows: list[str]) -> None:
        name = name_of(label)
        if name in self.glyphs:
            raise ValueError(f"{label} is drawn twice")
        if len(rows) != self.height or len({len(row) for row in rows}) != 1:
            raise ValueError(f"{label} is not a rectangle of {self.height} rows")
        if set("".join(rows)) - set("#."):
            raise ValueError(f"{label} may only be drawn with # and .")
        self.glyphs[name] = rows


def name_of(label: str) -> str:
    return chr(int(label[2:], 16)) if label.startswith("U+") else label


def overlay(layers: list[list[str]]) -> list[str]:
    return [
        "".join("#" if "#" in pixels else "." for pixels in zip(*rows, strict=True))
        for rows in zip(*layers, strict=True)
    ]


def parse(source: str) -> Art:
    art = Art()
    lines = enumerate(source.splitlines(), 1)
    for number, line in lines:
        try:
            match line.split():
                case [] | [";", *_]:
                    pass
                case ["height", rows]:
                    art.height = int(rows)
                case ["gap", columns]:
                    art.gap = int(columns)
                case [":", *labels]:
                    band = [next(lines, (0, ""))[1].split() for _ in range(art.height)]
                    if any(len(row) != len(labels) for row in band):
                        raise ValueError(f"expected {art.height} rows of {len(labels)} glyphs")
                    for place, label in enumerate(labels):
                        art.add(label, [row[place] for row in band])
                case ["=", label, *parts]:
                    art.add(label, overlay([art.glyphs[name_of(part)] for part in parts]))
                case _:
                    raise ValueError(f"cannot read {line!r}")
        except KeyError as error:
            raise ValueError(f"line {number}: {error} has not been drawn yet") from None
        except ValueError as error:
            raise ValueError(f"line {number}: {error}") from None
    return art


def load(font: str) -> Art:
    return parse((ART / f"{font}.txt").read_text(encoding="utf-8"))
