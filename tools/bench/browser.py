"""The laptop's share of a result's way to the browser: the real tracker, in real time.

A simulated handheld on a pseudo-terminal stands at the other end, and answers at once.
"""

from __future__ import annotations

import os
import select
import time
import tty
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from playwright.sync_api import sync_playwright

from bench.page import serving
from bench.played_handheld import seated_player
from dicetower.db.database import open_database
from emulation.laptop import Failed
from tests.support import programs

if TYPE_CHECKING:
    from pathlib import Path

    from tests.support.button_driver import Player

_SETTLING_S = 3.0
_BETWEEN_ROLLS_S = 0.61
# The time of the frame after each change to the log's text.
_WATCH = """() => {
  const log = document.getElementById("log");
  let text = log.textContent;
  window.shown = [];
  new MutationObserver(() => {
    if (text === log.textContent) return;
    text = log.textContent;
    requestAnimationFrame(() => shown.push(Date.now()));
  }).observe(log, { childList: true, subtree: true });
}"""


def browser_ms(folder: Path, rolls: int) -> list[float]:
    """For each roll, from the handheld's nudge until Chromium draws its line of the log."""
    chromium = programs.find_chromium()
    if not chromium:
        raise Failed(programs.CHROMIUM_ADVICE)
    with open_database(folder / "watched") as database:
        player, _ = seated_player(folder / "watched flash", database)
    ours, theirs = os.openpty()
    try:
        tty.setraw(theirs)
        with (
            serving(folder, folder / "watched", "--port", os.ttyname(theirs)) as url,
            sync_playwright() as playwright,
            ThreadPoolExecutor(1) as handheld,
        ):
            page = playwright.chromium.launch(executable_path=chromium).new_page()
            page.goto(url)
            page.wait_for_selector("#log > li")
            page.evaluate(_WATCH)
            nudged = handheld.submit(_roll, player, ours, rolls).result()
            shown = page.evaluate("shown")
    finally:
        os.close(ours)
        os.close(theirs)
    if len(shown) != rolls:
        raise Failed(f"The page showed {len(shown)} of {rolls} rolls")
    return [drawn - sent for sent, drawn in zip(nudged, shown, strict=True)]


def _roll(player: Player, cable: int, rolls: int) -> list[float]:
    nudged = []
    _serve(player, cable, _SETTLING_S)
    for _ in range(rolls):
        player.press("ok")
        nudged.append(time.time() * 1000)
        os.write(cable, player.board.port.receive())
        _serve(player, cable, _BETWEEN_ROLLS_S)
    return nudged


def _serve(player: Player, cable: int, span_s: float) -> None:
    end = time.monotonic() + span_s
    while (left := end - time.monotonic()) > 0:
        if select.select([cable], [], [], left)[0]:
            os.write(cable, player.talk(os.read(cable, 256)))
