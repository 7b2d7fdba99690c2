"""MicroPython's table of names has to be enlarged while the heap still has a long gap."""

import pytest


@pytest.fixture
def enlarged(player):
    player.heap_free = 190_000
    player.restart()
    return lambda: not player.interpreter.main["modules"]._names_due


def test_it_is_done_in_the_first_pause(player, enlarged):
    player.press("ok")
    assert not enlarged()
    player.wait(500)
    assert enlarged()


def test_with_no_pause_it_is_done_once_the_heap_is_filling(player, enlarged):
    player.press("ok")
    assert not enlarged()
    player.heap_free = 60_000
    player.press("ok")
    assert enlarged()
