"""Approving a laptop on the handheld's own screen."""

from contextlib import suppress
from hashlib import sha256

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from radio_support import CHIP, accept, declined, open_pairing, with_radio

from dicetower.bridge import pairing
from dicetower.bridge.requests import Declined, LinkError
from dicetower.sim.radio_link import RadioLink, approve
from shared_rules.errors import Refusal
from shared_rules.protocol.key_exchange import BASE, multiply

PUBLIC = list(multiply(bytes(range(32)), BASE))[-1]
REQUEST = {"laptop": "abcde", "name": "study", "promise": sha256(PUBLIC).digest()}


@pytest.fixture
def player(tmp_path):
    return with_radio(tmp_path / "flash")


@pytest.fixture
def link(player, laptop):
    open_pairing(player)
    link = RadioLink(player)
    link.connect()
    return link


def has_keys(player):
    return (player.flash.folder / "data" / "keys").exists()


def test_both_show_one_number_and_the_key_never_crosses(player, link):
    heard, wire = [], link.wire()
    call = wire.call

    def listening(verb, **args):
        heard.append(args)
        heard.append(call(verb, **args))
        return heard[-1]

    wire.call = listening
    offer = pairing.offer(wire, "abcde", "study")
    assert (offer.chip, offer.handheld) == (CHIP, player.stored().name())
    assert player.text()[1:3] == ["study", offer.number]
    for _ in range(90):  # As long as the laptop waits.
        assert not pairing.accepted(wire, offer)
        player.wait(1000)
    assert declined(wire, "hello") == "locked"
    assert not has_keys(player)
    accept(player)
    assert player.text()[0] == "Paired"
    assert offer.number in player.text()
    player.press("ok", "down")
    assert "Forget laptops  1" in player.screen()
    assert pairing.accepted(wire, offer)
    assert offer.key not in [value for message in heard for value in message.values()]


@pytest.mark.parametrize("keys", [["ok"], ["back"], ["right", "back"], ["right", "left", "ok"]])
def test_anything_but_choosing_accept_refuses(player, link, keys):
    offer = pairing.offer(link.wire(), "abcde", "study")
    player.press(*keys)
    with pytest.raises(Refusal, match="not accepted on the handheld"):
        pairing.accepted(link.wire(), offer)
    assert not has_keys(player)


def test_presses_before_the_request_do_not_choose_accept(player, link):
    player.press("right", "ok", "right")
    pairing.offer(link.wire(), "abcde", "study")
    player.press("ok")
    assert not has_keys(player)


def test_a_request_during_play_shows_nothing(player):
    link, before = RadioLink(player), player.pixels()
    link.connect()
    with pytest.raises(Refusal, match="Pair laptop screen is not open"):
        pairing.offer(link.wire(), "abcde", "study")
    assert player.pixels() == before


def test_the_advert_says_whether_the_screen_is_open(player):
    open_pairing(player)
    assert player.air.advertised()[0][-1] == 1
    player.press("back")
    assert player.air.advertised()[0][-1] == 0


def test_an_approved_laptop_makes_way(player, laptop):
    approve(player, laptop.database)
    link = RadioLink(player)
    link.admitted(laptop.database)
    open_pairing(player)
    assert not link.connected()
    with pytest.raises(LinkError, match="Pair laptop screen is open"):
        link.admitted(laptop.database)


def test_one_opening_of_the_screen_gives_one_try(player, link):
    first = link.wire().call("pair", **REQUEST)["public"]
    link.connect()
    assert "Nothing was paired" in player.screen().replace("\n", " ")
    assert declined(link.wire(), "pair", **REQUEST) == "closed"
    open_pairing(player)
    link.connect()
    assert link.wire().call("pair", **REQUEST)["public"] != first


def test_a_laptop_cannot_change_its_half_once_it_has_seen_the_other(player, link):
    link.wire().call("pair", **REQUEST)
    assert declined(link.wire(), "pair", public=bytes(32)) == "bad"
    assert declined(link.wire(), "pair", public=PUBLIC) == "closed"
    accept(player)
    assert not has_keys(player)


def test_a_laptop_that_has_gone_cannot_be_accepted(player, link):
    pairing.offer(link.wire(), "abcde", "study")
    link.disconnect()
    accept(player)
    assert not has_keys(player)


@pytest.mark.parametrize("name", ["W" * 200, "笔记本" * 30, "a\nb\x1b[0m", " "])
def test_any_name_fits_the_message_and_the_screen(player, link, name):
    offer = pairing.offer(link.wire(), "abcde", name)
    player.press("right")
    assert offer.number in player.text()


VALUES = st.none() | st.integers(0, 9) | st.text(max_size=45) | st.binary(max_size=33)
VALUES |= st.sampled_from([PUBLIC, REQUEST["promise"]])
CHANGES = st.dictionaries(st.sampled_from([*REQUEST, "public"]), VALUES, max_size=2)


@pytest.mark.slow
@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(changes=st.lists(CHANGES, min_size=2, max_size=3))
def test_no_request_stores_a_key_or_upsets_the_screen(player, link, changes):
    player.press("back")
    player.press("ok")
    link.connect()
    for number, change in enumerate(changes):
        with suppress(Declined):
            link.wire().call("pair", **({"public": PUBLIC} if number else REQUEST) | change)
    player.press("left")
    assert player.text()[0] == "Pair laptop"
    assert not has_keys(player)
