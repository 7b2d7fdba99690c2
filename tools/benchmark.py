"""Measures dicetower's speed, and prints the tables of docs/reference/speed.md.

python3 tools/dev.py run tools/benchmark.py [--image IMAGE.uf2] [PART ...]
"""

import argparse
import sys
from importlib import import_module
from pathlib import Path

from emulation.image import uf2_file

EMULATED = ("presses", "memory", "census", "syncing")
OTHERS = ("wear", "rolling", "command", "tracker", "exporting")


def main(argv: list[str]) -> int:
    names = ", ".join(EMULATED + OTHERS)
    parser = argparse.ArgumentParser(description=(__doc__ or "").partition("\n")[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {names}")
    parser.add_argument("--image", type=uf2_file, help="MicroPython for the Pico, to emulate it")
    arguments = parser.parse_args(argv)
    image: Path | None = arguments.image
    parts = arguments.parts or (EMULATED if image else ()) + OTHERS
    for part in parts:
        if part not in EMULATED + OTHERS:
            parser.error(f"there is no part {part!r}; choose from {names}")
        if part in EMULATED and not image:
            parser.error(f"{part} runs on an emulated Pico, which needs --image")
    print("| What | Target | Reached | Met |\n|---|---|---|---|")
    for part in parts:
        measure = import_module(f"bench.{part}").measure
        for line in measure(image) if part in EMULATED else measure():
            print(line, flush=True)
    if not (image or arguments.parts):
        print(f"Left out, for want of --image: {', '.join(EMULATED)}", file=sys.stderr)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
