"""The faces of real dice as people type them, through the public Python interface."""

import pytest

import dicetower


@pytest.mark.parametrize(
    ("expr", "typed", "total"),
    [
        ("2d20", " 18 , 09 ", 27),
        ("d10", "0", 10),
        ("d10", "10", 10),
        ("d100", "00", 100),
        ("d100", "07", 7),
        ("d100", "70/0", 70),
        ("d100", "00/3", 3),
        ("d100", "00/0", 100),
        ("d%", "4 / 2", 42),
        ("d1000", "000", 1000),
        ("d1000", "0/4/2", 42),
        ("d1000", "900/00/1", 901),
        ("d1000", "0/0/0", 1000),
    ],
)
def test_faces(expr, typed, total):
    assert dicetower.roll(expr, typed).total == total


@pytest.mark.parametrize(
    ("expr", "typed"),
    [("d6", face) for face in ("0", "7", "-1", "2.0", "x", "²", "٣", "1/2", "9" * 5000)]
    + [("d100", face) for face in ("0", "101", "65/1", "1/2/3", "60/")]
    + [("d1000", "4/2"), ("2d6", "3,")],
    ids=lambda text: text[:8],
)
def test_an_impossible_face_is_refused(expr, typed):
    with pytest.raises(dicetower.Refusal, match="is not a face of a d"):
        dicetower.roll(expr, typed)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("", "too few dice: 0 given, and a d6 comes next"),
        ("3", "too few dice: 1 given, and a d8 comes next"),
        ("3,4,5", "too many dice: 3 given, 2 needed"),
    ],
)
def test_the_number_of_faces_has_to_be_right(typed, cause):
    with pytest.raises(dicetower.Refusal, match=cause):
        dicetower.roll("d6+d8", typed)


def test_each_die_says_where_it_came_from_and_whether_it_counted():
    rolled = dicetower.roll("2d6kh+d1", "2,5,?")
    assert rolled.total == 6
    assert rolled.dice == [
        (6, 2, "entered", False),
        (6, 5, "entered", True),
        (1, 1, "generated", True),
    ]


def test_generated_rolls_do_not_repeat():
    assert dicetower.roll("20d100").dice != dicetower.roll("20d100").dice
