"""`dicetower devices pair`."""

from __future__ import annotations

import platform
import time
from typing import TYPE_CHECKING

import typer

from dicetower.cli.output import say
from shared_rules.errors import Refusal

if TYPE_CHECKING:
    from dicetower.bridge.pairing import Offer
    from dicetower.bridge.radio import Radio

_SEARCH_S = 60
_POLL_S = 1.0
_POLLS = 90


def pair() -> None:
    """Approve this laptop on a handheld over Bluetooth, with no cable."""
    from dicetower.bridge import radio, radio_keys
    from dicetower.bridge.requests import LinkError
    from dicetower.db.database import data_folder, open_database

    with open_database(data_folder()) as database:
        say("On the handheld, choose Handheld and then Pair laptop.")
        try:
            with radio.Radio() as adapter:
                made = _ask(adapter, database.author.device)
        except LinkError as error:
            raise Refusal(f"nothing was paired: {error}") from None
        # Whoever accepted may be a stranger, whose handheld would then be sent the table.
        if not typer.confirm(f"Does your handheld say Paired, with {made.number}?"):
            raise Refusal("nothing was paired. If yours showed another number, forget its laptops")
        radio_keys.keep(database, made.chip, made.key)
    say(f"Paired with {made.handheld}. `dicetower serve` and `dicetower sync` now find it.")


def _ask(adapter: Radio, laptop: str) -> Offer:
    from dicetower.bridge.pairing import accepted, offer
    from dicetower.bridge.requests import Wire

    with adapter.open_pairing(_SEARCH_S) as stream:
        wire = Wire(stream)
        made = offer(wire, laptop, platform.node().partition(".")[0] or "laptop")
        say(f"If {made.handheld} shows {made.number}, choose Accept there.")
        for _ in range(_POLLS):
            if accepted(wire, made):
                return made
            time.sleep(_POLL_S)
    raise Refusal("nothing was paired: nobody chose Accept on the handheld")
