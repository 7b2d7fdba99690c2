"""A radio link, as the bridge opens it."""

from contextlib import contextmanager

import pytest
from radio_support import with_radio

from dicetower.bridge import registry
from dicetower.bridge.open_link import open_link
from dicetower.bridge.requests import LinkError
from dicetower.bridge.sync_session import SyncSession
from dicetower.sim.radio_link import RadioLink


class InRange:
    def __init__(self, handheld):
        self.link = RadioLink(handheld)

    @contextmanager
    def open(self, name):
        self.link.connect()
        yield self.link


def test_an_approved_handheld_cannot_speak_for_another_board(laptop, tmp_path):
    laptop.player = player = with_radio(tmp_path / "wireless")
    laptop.start("exp")
    name = "ble:" + player.chip.hex()
    with open_link(name, laptop.database, InRange(player)) as wire:
        SyncSession(wire, laptop.database, cable=False).sync()
        player.stored().chip = "beef"
        with pytest.raises(LinkError, match="claims to be another handheld"):
            SyncSession(wire, laptop.database, cable=False).sync()
    assert registry.by_chip(laptop.database, "beef") is None
