"""A Pixels die's messages, byte for byte."""

import pytest
from bleak.backends.scanner import AdvertisementData

from dicetower.smart_dice.pixels import Advert, Profile, ThrowDetector, read_advert, read_profile

UART = "6e400001-b5a3-f393-e0a9-e50e24dcca9e"
OWN = "a6b90001-7a5a-43f2-a962-350c8edc9b5b"
SERVED = {"0000180a-0000-1000-8000-00805f9b34fb": bytes.fromhex("78563412 00f15365")}
SEEN = Advert("12345678", "Red", 1700000000)
OLDER = "02 14 01 07 aabbccdd 78563412 f401 00f15365 01 13 50 00"
LATER = "02 0f 0001 0000a067 0100 0100 0100 0100 09 78563412 01 06 0c 02 03 4142"


def advert(service, company, served=SERVED, name="Red"):
    return AdvertisementData(name, {company: bytes(5)}, served, [service], None, -60, ())


def test_an_advert_of_either_generation_is_known():
    assert read_advert(advert(UART, 0xFFFF)) == read_advert(advert(OWN, 0x0D39)) == SEEN


def test_another_device_with_the_same_common_service_is_not():
    assert read_advert(advert(UART, 0xFFFF, {})) is None
    assert read_advert(advert(UART, 0x0059)) is None


def test_a_name_is_one_short_line():
    name = read_advert(advert(OWN, 0x0D39, name="\x1b[2J a\nb" + "c" * 99)).name
    assert name.isprintable()
    assert len(name) == 32


def test_both_layouts_of_the_introduction_are_read():
    assert read_profile(bytes.fromhex(OLDER), SEEN) == Profile("12345678", 1700000000, 7, 20)
    assert read_profile(bytes.fromhex(LATER), SEEN) == Profile("12345678", 0x67A00000, 6, 12)


@pytest.mark.parametrize("message", [OLDER, LATER], ids=["older", "later"])
def test_an_introduction_that_is_cut_short_leaves_the_size_unknown(message):
    for length in range(1, 21):
        profile = read_profile(bytes.fromhex(message)[:length], SEEN)
        assert (profile.id, profile.size()) == (SEEN.id, "")


@pytest.mark.parametrize(
    ("kind", "built", "shown"),
    [
        (1, 1704150000, [1, 1, 3, 2, 1, 4]),
        (1, 1704150001, [1, 2, 3, 4, None]),
        (2, 1704150000, [1, 5, 4, 3, 2, 6, None]),
        (2, 1704150001, [1, 2, 3, 4, 5, 6, None]),
        (8, 1704150000, [1, 2, 3, 4, 5, 6, None]),
        (3, 0, [*range(1, 9), None]),
        (4, 0, [*range(10), None]),
        (5, 0, [*range(0, 100, 10), None]),
        (6, 0, [*range(1, 13), None]),
        (7, 0, [*range(1, 21), None]),
        (9, 0, [1, -1, 0, 0, -1, 1, None]),
    ],
)
def test_a_face_index_gives_the_number_on_the_die(kind, built, shown):
    profile = Profile("", built, kind)
    assert [profile.shown(profile.size(), index) for index in range(len(shown))] == shown


@pytest.mark.parametrize(
    ("leds", "built", "index"), [(6, 1716382799, 2), (6, 1716382800, None), (20, 0, None)]
)
def test_only_early_six_sided_dice_are_believed_when_crooked(leds, built, index):
    detector = ThrowDetector(Profile("", built, 2, leds))
    assert [detector.follow(state, 2, now) for now, state in enumerate([4, 3, 3, 4, 1])] == [
        *[None] * 3,
        (index, 1),
        None,
    ]
