"""Real dice that are given as a total or as the highest, against the same dice face by face."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dicetower
from dicetower.play.face_source import Faces
from shared_rules.dice.die import ENTERED, HIGHEST, SUMMED, Throw
from shared_rules.dice.entered_totals import offered
from shared_rules.dice.names import thrown_name
from shared_rules.dice.random_source import FairSource
from shared_rules.engine.correction import reopen
from shared_rules.engine.entry_text import describe
from shared_rules.engine.play import Play
from shared_rules.engine.roll_action import ROLL


def offers(expr):
    throw = Play(ROLL, {"expr": expr}).advance({})
    words = {SUMMED: "total", HIGHEST: "highest"}
    return [f"{at} {words[bulk.mark]} {bulk.name}" for at, bulk in sorted(offered(throw).items())]


@pytest.mark.parametrize(
    ("expr", "wanted"),
    [
        ("8d6", ["0 total 8d6"]),
        ("d20+2d6[fire]-3d4*2", ["1 total 2d6", "3 total 3d4"]),
        ("4dF", ["0 total 4dF"]),
        ("2d6+1>=7", ["0 total 2d6"]),
        ("(2d6)>=7", ["0 total 2d6"]),
        ("{2d6,2d6}kh1", ["0 total 2d6", "2 total 2d6"]),
        ("2d20kh1+5", ["0 highest 2d20"]),
        ("3d6dl2", ["0 highest 3d6"]),
        ("d4+{d6,d8}k", ["1 highest d6, d8"]),
        ("2d8+d6!+2d4", ["0 total 2d8"]),
    ],
)
def test_one_number_is_offered_where_it_will_do(expr, wanted):
    assert offers(expr) == wanted


NEED_FACES = """
d20 2d6>=5 4d6kh3 2d20kl1 3d6! 2d6ro1 2d6min2 2d6!kh1 2dFkh1 {d6,d8}kl1 {d6,d8,d4}kh2
{d6+1,d8}kh1 {d6,4}kh1 {d6!,d8}kh1 {-d6,d8}kh1 {d6>=4,d8}kh1 {dF,d6}kh1 {d6,d8}
"""


@pytest.mark.parametrize("expr", NEED_FACES.split())
def test_nothing_is_offered_where_the_rule_needs_the_faces(expr):
    assert offers(expr) == []


_TERMS = st.builds(
    "{}d{}{}".format,
    st.sampled_from(["", "0", "2", "3"]),
    st.sampled_from("468F"),
    st.sampled_from(["", "", "", "kh1", "kl1", "dl1", "kh2", "ro1", "min2"]),
)
_NOTATION = st.recursive(
    _TERMS | st.just("3"),
    lambda part: (
        st.builds("{}{}{}".format, part, st.sampled_from("+-*"), part)
        | st.builds("({}>=3)".format, _TERMS | part.map("({})".format))
        | st.builds("{{{},{}}}{}".format, part, part, st.sampled_from(["kh1", "kl1", "dl1", ""]))
    ),
    max_leaves=6,
)


@pytest.mark.slow
@given(_NOTATION, st.randoms(use_true_random=False))
def test_any_mix_of_numbers_and_faces_gives_what_the_faces_would(expr, rng):
    source = FairSource(rng.randbytes(4))
    whole, short = Play(ROLL, {"expr": expr}), Play(ROLL, {"expr": expr})
    while isinstance(throw := short.advance({}), Throw):
        dice = [source.throw(die) for die in throw.dice]
        whole.dice += dice
        bulks, at = offered(throw), 0
        while at < len(dice):
            bulk = bulks.get(at) if rng.random() < 0.8 else None
            faces = [die[1] for die in dice[at : at + (len(bulk.dice) if bulk else 1)]]
            number = max(faces) if bulk and bulk.mark == HIGHEST else sum(faces)
            short.dice.append(bulk.thrown(number) if bulk else dice[at])
            at += len(faces)
    assert throw.result == whole.advance({}).result
    assert [die[:2] for die in throw.dice] == [die[:2] for die in short.dice]
    assert ROLL.describe(throw, {}).verdict == str(throw.result["total"])
    assert reopen(ROLL, throw, {}).advance({}).result == throw.result


@pytest.mark.parametrize(
    ("expr", "typed", "dice", "why"),
    [
        ("8d6+3", " Total = 28", [[6, 28, 17, 8]], ["28 +3 = 31"]),
        ("4dF", "total=-2", [["f3", -2, 17, 4]], []),
        ("{d6,d8}kh1+1", "highest=7", [[8, 7, 33, [6, 8]]], ["7 +1 = 8"]),
        ("2d10kh1", "highest=0", [[10, 10, 33, [10, 10]]], []),
        ("{2d6,d8}kh1", "total=3,5", [[6, 3, 21, 2], [8, 5, 1]], ["(3) +5 = 5"]),
        ("2d6-2d6", "1,2,total=9", [[6, 1, 1], [6, 2, 1], [6, 9, 17, 2]], ["1 +2 -9 = -6"]),
    ],
)
def test_what_is_logged_and_told_has_no_invented_face(expr, typed, dice, why):
    play = Play(ROLL, {"expr": expr})
    play.dice += Faces(typed).answer_all(play.advance({}))
    entry = play.advance({})
    assert (entry.dice, ROLL.describe(entry, {}).why) == (dice, why)


def test_an_abandoned_total_is_named_as_one():
    play = Play(ROLL, {"expr": "8d6+d4"}, [[6, 28, ENTERED | SUMMED, 8]])
    assert describe(play.abandon(), ROLL, {}).why == ["8d6 28"]


@pytest.mark.parametrize("rest", [[], ["x"], [[]], [["x"]], [None]])
def test_a_malformed_item_is_still_named(rest):
    assert {thrown_name([6, 2, mark, *rest]) for mark in (SUMMED, HIGHEST)} == {"d6"}


@pytest.mark.parametrize(
    ("expr", "typed", "cause"),
    [
        ("8d6", "total=7", "'7' cannot be the total of 8d6, which is 8 to 48"),
        ("8d6", "total=49", "which is 8 to 48"),
        ("8d6", "total=", "which is 8 to 48"),
        ("8d6", "total=٣٠", "which is 8 to 48"),
        ("8d6", "total=" + "9" * 5000, "which is 8 to 48"),
        ("8d6", "28", "To give only the total of 8d6, write total=N"),
        ("8d6", "sum=28", "is not a face, nor total=N or highest=N"),
        ("8d6", "highest=6", "for 8d6, give each face or total=N"),
        ("8d6", "total=28,3", "too many dice"),
        ("3d6", "4,total=7", "the roll needs the face of a d6"),
        ("4d6kh3", "total=12", "the roll needs the face of a d6"),
        ("{d6,d8}kh1", "highest=9", "'9' cannot be the highest of d6, d8, which is 1 to 8"),
    ],
    ids=lambda text: text[:12],
)
def test_a_number_that_will_not_do_is_refused(expr, typed, cause):
    with pytest.raises(dicetower.Refusal, match=cause):
        dicetower.roll(expr, typed)


def test_the_python_interface_gives_one_item():
    total, highest = dicetower.roll("8d6+2d20kh1", "total=28,highest=17").dice
    assert total == dicetower.RolledTotal(6, 8, 28, "entered", True)
    assert highest == dicetower.RolledHighest(20, 17, "entered", True, [20, 20])
