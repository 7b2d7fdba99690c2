"""The fast way to roll a sum, against the evaluator that the handheld shares."""

import io
from collections import Counter
from random import Random
from types import SimpleNamespace

import pytest

import dicetower
from dicetower import Refusal
from dicetower.play import fast_roll, roll
from shared_rules.dice.random_source import FairSource

pytestmark = pytest.mark.slow

COMMON = ["1d20+5", "4d6kh3", "2d20kl1+3", "8d6", "10d6e6", "d%", "2d6[fire] - 1 to burn"]
AT_THE_LIMIT = ["1000d6", "990d100!", "500d2!", "400d2!+200d4", "255d255!>1", "1001d6", "d6!>0"]


def notation(pick, depth=2):
    if depth and pick([True, True, False]):
        form = pick(["{}+{}", "{}+{}", "{}-{}", "{} - ({})", "-({}-{})", "{}*{}", "({},{})kh"])
        return form.format(notation(pick, depth - 1), notation(pick, depth - 1))
    if pick([True, False, False, False]):
        return str(pick([0, 1, 5, 999_999_999]))
    sides = pick([1, 2, 3, 4, 6, 6, 8, 20, 100, 129, 255, 256, 257, "%", "F"])
    number = pick(["", 0, 1, 2, 3, 9])
    modifiers = [f"{mark}{number}" for mark in ("kh", "kl", "dh", "dl", "!", "e")]
    modifiers += ["", "", "", "!>2", "!<=2", "!!", "ro1", "min2", "kh2!", ">=3"]
    return f"{pick(['', 0, 1, 2, 3, 4, 10])}d{sides}{pick(modifiers)}"


def outcome(expr, noise, monkeypatch):
    """The roll and how many bytes it took, or the refusal."""
    stream = io.BytesIO(noise)
    source = FairSource(b"")
    source.byte = lambda: stream.read(1)[0]
    monkeypatch.setattr(fast_roll, "os", SimpleNamespace(urandom=stream.read))
    monkeypatch.setattr("dicetower.play.face_source.FairSource", lambda seed: source)
    try:
        return repr(dicetower.roll(expr)), stream.tell()
    except Refusal as refusal:
        return type(refusal), str(refusal)


def test_the_same_bytes_give_the_same_roll_or_refusal_either_way(monkeypatch):
    chance, fast = Random(1), 0
    exprs = [*(COMMON + AT_THE_LIMIT) * 20, *(notation(chance.choice) for _ in range(5000))]
    for expr in exprs:
        noise = chance.randbytes(8000)
        found = outcome(expr, noise, monkeypatch)
        with monkeypatch.context() as patch:
            patch.setattr(roll, "read_sum", lambda expr: None)
            assert found == outcome(expr, noise, patch), expr
        fast += isinstance(found[0], str) and fast_roll.read_sum(expr) is not None
    assert fast > 1500


def test_every_face_has_the_same_share_of_the_bytes(monkeypatch):
    for sides in range(1, 256):
        share = 256 // sides
        stream = io.BytesIO(bytes(reversed(range(256))))  # The unfair ones come first.
        monkeypatch.setattr(fast_roll, "os", SimpleNamespace(urandom=stream.read))
        faces = Counter(die.face for die in dicetower.roll(f"{share * sides}d{sides}").dice)
        assert faces == dict.fromkeys(range(1, sides + 1), share)


def test_a_die_too_large_for_a_byte_is_left_to_the_evaluator():
    assert not any(fast_roll.read_sum(f"d{sides}") for sides in range(256, 10_001))


@pytest.mark.parametrize("expr", COMMON)
def test_common_notation_needs_no_rule_and_shares_no_list(expr, monkeypatch):
    monkeypatch.delattr(roll, "finish")
    dicetower.roll(expr).dice.clear()
    assert dicetower.roll(expr).dice
