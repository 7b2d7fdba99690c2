"""Plays a few rolls on the demo's handheld in Chromium, and saves a picture of the tracker.

All dice but the first are entered, so the picture tells the same story every time.
"""

import argparse
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

import programs

PICTURE = Path(__file__).resolve().parent.parent / "docs" / "images" / "tracker.png"
_KEYS = {
    "up": "ArrowUp",
    "down": "ArrowDown",
    "left": "ArrowLeft",
    "right": "ArrowRight",
    "ok": "Enter",
    "back": "Escape",
}
# The presses for each entry of the log, and words that it must then show.
_ROLLS = (
    ("ok", "d20"),
    ("back ok ok down ok right up right ok up ok", "Ada: DEX save"),
    ("back ok up ok ok left ok", "Bram → Bailiff"),
    ("ok down ok ok ok ok down ok", "Bailiff → Ada"),
)


@contextmanager
def running_demo() -> Iterator[str]:
    command = [sys.executable, "-m", "dicetower", "demo", "--no-browser", "--http-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as demo:
        try:
            url = re.search(r"http://\S+", demo.stdout.readline() if demo.stdout else "")
            if url is None:
                sys.exit("the demo did not start")
            yield url[0]
        finally:
            demo.terminate()


def play(page: Page) -> None:
    expect(page.locator(".link")).to_contain_text("In step")
    for presses, words in _ROLLS:
        for key in presses.split():
            page.keyboard.press(_KEYS[key], delay=60)
            page.wait_for_timeout(60)
        expect(page.locator(".entry").first).to_contain_text(words)
    expect(page.locator("#screen-text")).not_to_contain_text(re.compile(r"▲\d"))
    page.locator("#device").blur()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", nargs="?", type=Path, default=PICTURE)
    parser.add_argument("--width", type=int, default=1280)
    parser.add_argument("--dark", action="store_true")
    options = parser.parse_args()
    chromium = programs.find_chromium() or sys.exit(programs.CHROMIUM_ADVICE)
    expect.set_options(timeout=20_000)
    with running_demo() as url, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(
            viewport={"width": options.width, "height": 800},
            color_scheme="dark" if options.dark else "light",
        )
        page.goto(url)
        play(page)
        page.screenshot(path=options.picture, full_page=True, animations="disabled")
    print(f"Wrote {options.picture}")


if __name__ == "__main__":
    main()
