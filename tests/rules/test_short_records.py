"""The short form of a handheld's own records."""

from hypothesis import given
from hypothesis import strategies as st

from shared_rules.protocol.packing import pack
from shared_rules.state.entry import Entry, lengthen, shorten

NAMES = st.sampled_from(["Ada12", "B0b99", "", "struck", "{|}~\x7f", "~Ada1", "\0Ada1", "Zoé1"])


def test_the_manuals_example():
    entry = Entry("attack", {"who": "Ada12"}, {}, [], [])
    body = pack(["Ada12", "struck", "Ada12", "struck"])
    assert shorten(body, entry) == b"\x7eAda12\x7f\0\x44\x7e\x7f\x7e\x7f"


@given(NAMES, NAMES, st.lists(NAMES | st.binary(max_size=6) | st.integers(0, 200), max_size=20))
def test_it_comes_back_whole_and_is_never_longer(actor, target, values):
    entry = Entry("attack", {"who": actor}, {}, [], [["set", target, "struck", 1]])
    body = pack([entry.pack(), values])
    assert len(shorten(body, entry)) <= len(body)
    assert lengthen(shorten(body, entry)) == lengthen(body) == body


@given(st.lists(st.sampled_from([b"\x7f", b"\x7e", b"\x7d", b"\0", b"Ada12", b"A"])).map(b"".join))
def test_nonsense_neither_raises_nor_grows_without_bound(body):
    assert len(lengthen(body)) <= 7 * len(body)
