"""The stored encoding. These bytes are on people's handhelds, so they never change."""

from hashlib import sha256

import pytest
from hypothesis import given
from hypothesis import strategies as st
from play_support import play

from shared_rules.games.bastionland.attack import ATTACK
from shared_rules.protocol.packed_words import WORDS
from shared_rules.protocol.packing import pack, unpack
from shared_rules.state.entry import Author, Entry, character_id, undo_entry, unpack_entry

VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**63)
    | st.text(max_size=20)
    | st.sampled_from(WORDS)
    | st.binary(max_size=20),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=12,
)


@pytest.mark.parametrize(
    ("value", "packed"),
    [
        (0, "00"),
        (14, "0e"),
        (15, "0f 00"),
        (142, "0f 7f"),
        (143, "0f 80 01"),
        (10000, "0f 81 4e"),
        (-1, "10"),
        (-16, "1f 00"),
        (None, "60"),
        (False, "61"),
        (True, "62"),
        ("", "20"),
        ("Zoé", "24 5a 6f c3 a9"),
        ("a" * 15, "2f 00" + " 61" * 15),
        ("roll", "80"),
        ("removed", "ff"),
        (b"\x00\xff", "32 00 ff"),
        ([], "40"),
        ({}, "50"),
        ([1, [2], []], "43 01 41 02 40"),
        ({"b": 1, "a": {"hp": 4}}, "52 21 61 51 c7 04 21 62 01"),
    ],
)
def test_exact_bytes(value, packed):
    assert pack(value).hex(" ") == packed
    found = unpack(bytes.fromhex(packed))
    assert (found, type(found)) == (value, type(value))


def test_the_words_keep_their_places():
    assert len(set(WORDS)) == len(WORDS) == 128
    assert sha256(" ".join(WORDS).encode()).hexdigest()[:16] == "d7deb25119b003ae"


@pytest.mark.slow
@given(VALUES)
def test_what_is_packed_comes_back(value):
    packed = pack(value)
    assert unpack(packed) == value
    assert pack(unpack(packed)) == packed


@given(VALUES)
def test_nothing_cut_short_or_run_on_is_accepted(value):
    packed = pack(value)
    for damaged in [packed[:end] for end in range(len(packed))] + [packed + b"\x00"]:
        with pytest.raises(ValueError, match=r"damaged|cut short|left over"):
            unpack(damaged)


@pytest.mark.parametrize(
    ("packed", "cause"),
    [
        ("70", "unknown tag"),
        ("63", "damaged"),
        ("21 ff", "decode"),
        ("51 01 01", "key is not text"),
        ("0f" + " ff" * 9 + " 01", "number too long"),
        ("4f ff ff ff ff 7f", "damaged"),
        ("3f ff ff ff ff 7f", "cut short"),
        ("41 " * 17 + "00", "too deeply"),
    ],
)
def test_damaged_bytes_are_a_value_error(packed, cause):
    with pytest.raises(ValueError, match=cause):
        unpack(bytes.fromhex(packed))


@pytest.mark.parametrize("value", [1.5, {1}, {1: 2}, [2**64], -(2**64)])
def test_what_could_not_be_read_back_is_not_packed(value):
    with pytest.raises(ValueError, match=r"cannot pack|not text|too long"):
        pack(value)


def signed_attack(*faces):
    thug, ada = character_id("made1", 0), character_id("made1", 1)
    table = {
        thug: {"name": "Thug", "weapons": [{"name": "Club", "damage": "d8"}]},
        ada: {"name": "Ada", "hp": 2, "str": 10, "armor": 1},
    }
    entry = play(ATTACK, table, *faces, who=[thug], target=[ada]).entry
    Author("Devic", "RunRun").sign(entry, "Campgn", 3000)
    return entry


@pytest.mark.parametrize("faces", [[2], [3], [6, 2], [6, 19]])
def test_an_ordinary_attack_fits_in_128_bytes(faces):
    assert len(signed_attack(*faces).pack()) <= 128


def test_an_entrys_exact_bytes():
    entry = Entry("roll", {"expr": "d6"}, {"total": 4}, [[6, 4, 1]], [])
    Author("Devic", "RunRun").sign(entry, "Campgn", 2)
    head = b"\x4b\x01\x2cDevicRunRun1\x26Campgn\x20\x00\x02"
    assert entry.pack() == head + bytes.fromhex("80 51 9a f5 51 ab 04 41 43 06 04 01 40")


def test_a_characters_id_follows_from_the_entry_that_made_it():
    assert [character_id("DevicRunRun1", number) for number in (0, 1)] == ["lHkVA", "a7NQW"]


def test_fields_from_a_later_format_are_kept():
    later = pack([2, *unpack(signed_attack(2).pack())[1:], {"new": b"field"}])
    assert unpack_entry(later).pack() == later


def test_an_entry_with_any_one_byte_changed_is_refused_or_usable():
    packed = signed_attack(6, 19).pack()
    refused = 0
    for at in range(len(packed)):
        for byte in range(0, 256, 5):
            try:
                entry = unpack_entry(packed[:at] + bytes([byte]) + packed[at + 1 :])
            except ValueError:
                refused += 1
                continue
            assert entry.can_be_undone() in (True, False)
            assert undo_entry(entry).undoes() == entry.id
    assert refused > 1000
