"""Screens are laid out from the display's size, and can be painted a strip at a time."""

import random

import pytest

from dicetower.campaign.party import import_party
from dicetower.sim.cable import sync
from tests.support.button_driver import Player
from tests.support.heavy_session import full_table

pytestmark = pytest.mark.slow

KEYS = ["up", "down", "down", "left", "right", "right", "ok", "ok", "ok", "back"]


class Resized(Player):
    """Its display is `size`: the width, the height, and the rows that it takes at a time."""

    def __init__(self, folder, size):
        self.size, self.strips = size, {}
        super().__init__(folder)

    def _run(self, code):
        self.interpreter._on_import = self._resize
        super()._run(code)

    def _resize(self, module):
        self.reader.watch(module)
        if module.__name__ == "handheld.drivers.display":
            display = module.Display
            display.width, display.height, display.strip = self.size
            display.show = self._show

    def _show(self, pixels, top):
        self.strips[top] = bytes(pixels)
        return True

    def pixels(self):
        width, height, _ = self.size
        return b"".join(self.strips.values())[: width * height // 8]

    def text(self):
        return self.reader.lines()


@pytest.mark.parametrize(("width", "height"), [(240, 136), (240, 240)])
def test_strips_make_the_same_picture_as_one_frame(laptop, tmp_path, width, height):
    whole = Resized(tmp_path / "whole", (width, height, height))
    strips = Resized(tmp_path / "strips", (width, height, 16))
    import_party(laptop.database, full_table("critical"), "critical")
    for each in (whole, strips):
        sync(each, laptop.database)
        each.press("back", "ok")
    rows = min(22, (height - 8 - 11) // 9 + 1)
    assert len(whole.text()) >= 1 + rows
    assert max(text.x + text.width for text in whole.reader.texts) > width - 8
    for key in ["ok"] * 6 + random.Random(1).choices(KEYS, k=40):
        for each in (whole, strips):
            each.press(key)
        assert strips.pixels() == whole.pixels()
        for text in whole.reader.texts:
            assert 0 <= text.x <= width - text.width
            assert 0 <= text.y <= height - text.height
    assert len(strips.interpreter.main["app"]._canvas._pixels) == width * 2
    assert whole.interpreter.main["app"]._store.faults == []
