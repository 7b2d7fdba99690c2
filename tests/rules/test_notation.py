"""Dice notation, from text to total."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playing import play

from shared_rules.dice.fair import FairSource
from shared_rules.dice.quick import ROLL
from shared_rules.games.play import Play
from shared_rules.refusal import Refusal


@pytest.mark.parametrize(
    ("expr", "faces", "total"),
    [
        ("d20", [17], 17),
        (" 2D8 +\t1 ", [8, 3], 12),
        ("d%", [100], 100),
        ("-d4", [3], -3),
        ("10−d6–2", [5], 3),
        ("d6--2", [1], 3),
        ("d8+-d4", [2, 4], -2),
        ("7", [], 7),
        ("0d6+1", [], 1),
        ("3d6kh2", [2, 6, 4], 10),
        ("3d6k", [2, 6, 4], 6),
        ("3d6KL", [2, 6, 4], 2),
        ("3d6dl", [2, 6, 4], 10),
        ("3d6pl2", [2, 6, 4], 6),
        ("3d6dh", [2, 6, 4], 6),
        ("3d6ph2", [2, 6, 4], 2),
        ("2d6kh5", [2, 6], 8),
        ("2d6dl5", [2, 6], 0),
        ("2d6kh0", [2, 6], 0),
        ("4d6kh3kl1", [1, 3, 5, 6], 3),
        ("4d6kl1kh3", [1, 3, 5, 6], 1),
        ("2d4kh-2d4kl", [1, 4, 3, 2], 2),
    ],
)
def test_totals(expr, faces, total):
    assert play(ROLL, {}, *faces, expr=expr).entry.result == {"total": total}


@pytest.mark.parametrize(
    ("expr", "faces", "why"),
    [("d20", [9], []), ("3d6dl-d4+2", [4, 1, 4, 3], ["4 +(1) +4 -3 +2 = 7"])],
)
def test_the_reason_brackets_dropped_dice(expr, faces, why):
    assert play(ROLL, {}, *faces, expr=expr).story.why == why


@pytest.mark.parametrize(
    ("expr", "cause"),
    [
        ("", "expected dice"),
        ("d6+", "expected dice such as 2d6, or a number, at the end"),
        ("2d", "expected a number of sides, at the end"),
        ("d6 d8", "expected an operator or a label, at character 4"),
        ("1.5d6", "at character 2"),
        ("٣d6", "at character 1"),
        ("3+d0", "1 to 10000 sides, at character 3"),
        ("d10001", "1 to 10000 sides"),
        ("600d6+401d4", "at most 1000 dice"),
        ("1234567890", "at most 9 digits"),
        ("1+" * 250 + "1", "at most 500 characters"),
    ],
)
def test_a_refusal_names_the_cause_and_the_place(expr, cause):
    with pytest.raises(Refusal, match=cause):
        play(ROLL, {}, expr=expr)


def test_the_limits_themselves_are_allowed():
    assert play(ROLL, {}, *[10000] * 1000, expr="1000d10000").entry.result["total"] == 10**7


@given(st.lists(st.sampled_from([*"d0126+- %kx−é", "d6", "2d20", "kh", "dl"]), max_size=7))
def test_any_text_is_refused_or_explained_by_a_sum_that_holds(pieces):
    try:
        entry = Play(ROLL, {"expr": "".join(pieces)}).advance({}, FairSource(b"").throw)
    except Refusal:
        return
    story = ROLL.tell(entry, {})
    assert story.verdict == str(entry.result["total"])
    for line in story.why:
        parts = line.split(" = ")[0].split()
        assert sum(int(part) for part in parts if "(" not in part) == entry.result["total"]
