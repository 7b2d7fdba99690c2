"""What the tests of the radio share."""

import pytest

from dicetower.bridge.requests import Declined
from tests.support.simulated_pair import WatchedPlayer

STACKS = ["btstack", "nimble"]
CHIP = b"virtual!".hex()


def with_radio(folder, stack="btstack", **options):
    return type("RadioPlayer", (WatchedPlayer,), {"radio": stack})(folder, **options)


def declined(wire, verb, **args):
    with pytest.raises(Declined) as caught:
        wire.call(verb, **args)
    return caught.value.code


def open_pairing(player):
    player.menu("Handheld", "Pair laptop")


def roll(player):
    player.menu("Quick roll")
    player.press("ok")


def accept(player):
    player.press("right", "ok")
