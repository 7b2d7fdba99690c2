"""What the handheld keeps from one press to the next must never show."""

import random

import pytest

from dicetower.campaign.party import import_party
from dicetower.sim.cable import sync
from shared_rules.engine.definitions import GAMES
from tests.support.heavy_session import full_table
from tests.support.simulated_pair import WatchedPlayer

pytestmark = pytest.mark.slow

KEYS = ["up", "down", "down", "left", "right", "right", "ok", "ok", "ok", "back"]
PAGE_BYTES = 4 + 129


class Roomy(WatchedPlayer):
    """It keeps its code and its cache, and works out covered screens."""

    keeps_code = True


@pytest.mark.parametrize("game", GAMES)
def test_a_roomy_handheld_shows_what_a_tight_one_paints_afresh(player, laptop, tmp_path, game):
    rng, roomy = random.Random(game), Roomy(tmp_path / "roomy")
    import_party(laptop.database, full_table(game), game)
    for each in (player, roomy):
        sync(each, laptop.database)
    player.interpreter.modules["shared_rules.state.cache"].start = list
    player.interpreter.modules["shared_rules.state.cache"]._last.clear()
    canvas = player.interpreter.main["app"]._canvas
    for turn in range(12):
        for each in (player, roomy):
            each.menu("Party" if turn % 4 else "History")
        for key in ["down"] * rng.randrange(8) + rng.choices(KEYS, k=25):
            canvas.forget()
            for each in (player, roomy):
                each.press(key)
                each.wait(500)
            assert roomy.pixels() == player.pixels(), f"{roomy.screen()}\n{player.screen()}"
            assert roomy.text() == player.text()
    assert roomy.stored().faults == []
    assert "handheld.screens.play_action" in roomy.interpreter.modules


def test_moving_the_cursor_paints_two_rows_and_sends_three_pages(player):
    player.press("back")
    before, sent = list(player.reader.texts), player.board.panel.bytes_sent
    player.press("down")
    fresh = [text for text in player.reader.texts if not any(text is old for old in before)]
    assert len(fresh) == 2
    assert player.board.panel.bytes_sent - sent == 3 * PAGE_BYTES
