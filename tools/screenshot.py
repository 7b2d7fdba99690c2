"""Rolls on the demo's handheld, starts a fight in the tracker, and saves a picture of the page.

One of the players' view goes beside it, as players.png. All dice but the first are entered, so the
pictures tell the same story every time.
"""

import argparse
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

from tests.support import programs

PICTURE = Path(__file__).resolve().parent.parent / "docs" / "images" / "tracker.png"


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
    page.keyboard.press("Enter", delay=60)
    expect(page.locator("#log .entry").first).to_contain_text("d20")
    page.get_by_label("Real dice").check()
    page.get_by_role("button", name="Initiative").click()
    page.get_by_role("combobox", name="First").select_option("pc")
    page.locator("#go").click()
    expect(page.locator(".round")).to_be_visible()
    expect(page.locator("#who option:checked")).to_have_text("Ada")
    page.get_by_role("radio", name="Attack").check()
    page.locator("#go").click()
    page.locator("#unfinished input").fill("5")
    page.keyboard.press("Enter")
    expect(page.locator("#who option:checked")).to_have_text("Bram")
    page.get_by_role("radio", name="Attack").check()
    page.get_by_role("combobox", name="Target", exact=True).select_option("Mock Heron")
    expect(page.get_by_role("table", name="Odds")).to_be_visible()
    expect(page.locator("#screen-text")).not_to_contain_text(re.compile(r"▲\d"))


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
        page.goto(url.rstrip("/") + "/players")
        expect(page.locator("#last-roll .verdict")).to_have_text("4 damage")
        players = options.picture.with_name("players.png")
        page.screenshot(path=players, animations="disabled")
    print(f"Wrote {options.picture} and {players}")


if __name__ == "__main__":
    main()
