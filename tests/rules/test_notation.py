"""Dice notation, from text to total."""

import pytest
from play_support import entering, play

from shared_rules.dice.die import DROPPED, ENTERED
from shared_rules.dice.evaluate import roll
from shared_rules.dice.explain import explain
from shared_rules.dice.notation import Misread, parse
from shared_rules.engine.play import Play
from shared_rules.engine.roll_action import ROLL
from shared_rules.errors import Refusal


def rolled(expr, faces, **options):
    """The throws that it asks for, and what it returns."""
    rule, left = roll(expr, **options), list(faces)
    answer = entering(left)
    throws, reply = [], None
    try:
        while True:
            throws.append(rule.send(reply))
            reply = [answer(die)[1] for die in throws[-1].dice]
    except StopIteration as stop:
        result = stop.value
    assert not left
    return throws, result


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
        # Arithmetic
        ("1d20 -5", [11], 6),
        ("1d20+-5", [11], 6),
        ("9+2d6", [2, 5], 16),
        ("4dF+2", [-1, 0, 1, -1], 1),
        ("1+d6*2", [3], 7),
        ("(2d6+1)×2", [3, 4], 16),
        ("d6/2", [5], 2),
        ("-d6÷2", [5], -3),
        ("0-d6/2", [5], -2),
        ("d6*3/2*2", [5], 14),
        ("10-(d6-2)", [5], 7),
        ("2*-d4", [3], -6),
        ("((((((((d6))))))))", [4], 4),
        ("999999999*1000000+999999", [], 999_999_999_999_999),
        # Explode and compound
        ("3d10!", [10, 10, 4, 3, 5], 32),
        ("d6x", [6, 6, 1], 13),
        ("d6e", [6, 1], 7),
        ("2d6e5", [5, 6, 2], 13),
        ("2d6x1", [1, 6, 2], 9),
        ("4d6!>=5", [5, 1, 6, 2, 5, 3, 4], 26),
        ("2d6!>5", [5, 6, 2], 13),
        ("dF!", [1, -1], 0),
        ("2d6!kh1", [6, 2, 5], 6),
        ("2d6!!kh1", [6, 2, 5], 11),
        ("2d6!!kl1", [6, 6, 6, 5, 1], 11),
        ("2d6kl1!", [6, 2], 2),
        # Reroll
        ("1d6ro1", [1, 1], 1),
        ("1d6rr1", [1, 1, 4], 4),
        ("3d6r1", [1, 2, 1, 1, 5, 6], 13),
        ("3d6ro<3", [2, 3, 1, 1, 6], 10),
        ("2d6ro>4", [4, 5, 6], 10),
        ("d6r<=2", [2, 1, 3], 3),
        ("d1ro1", [1, 1], 1),
        ("d6r1!", [1, 6, 1], 7),
        ("d6!r1", [6, 1, 6], 12),
        ("d6r1r2", [2, 1], 1),
        # Clamp
        ("3d6min2", [1, 2, 6], 10),
        ("3d6mi3ma4", [1, 4, 6], 11),
        ("2d6max5", [6, 1], 6),
        ("d6max5!", [6], 5),
        ("d6!max5", [6, 6, 2], 12),
        ("d6!!max8", [6, 5], 8),
        # Pools
        ("{d6,d8}kh1", [5, 3], 5),
        ("(d6, d8)kl", [5, 3], 3),
        ("{d6,d8}", [5, 3], 8),
        ("{4d6kh3,d20}kh1", [1, 4, 5, 6, 14], 15),
        ("{d4-3,1}kh1*2", [2], 2),
        ("{{d4,d6}kl,d8,3}dh1", [4, 2, 8], 5),
        # Comparisons
        ("5d10>=7", [7, 6, 10, 1, 9], 3),
        ("5d10 ≥ 7", [7, 6, 10, 1, 9], 3),
        ("3d6>4", [4, 5, 6], 2),
        ("3d6<4", [4, 3, 6], 1),
        ("3d6<=4", [4, 3, 6], 2),
        ("3d6=6", [6, 3, 6], 2),
        ("3d6==3", [6, 3, 6], 1),
        ("3dF>-1", [-1, 0, 1], 2),
        ("3d6kl2>=2", [2, 5, 6], 2),
        ("2d10! >= 8", [10, 8, 9], 3),
        ("2d10!10>=8", [10, 8, 9], 3),
        ("2d6[fire]>=3", [3, 4], 2),
        ("2d6>d4+1", [3, 4, 2], 1),
        ("(2d6>=3)+10", [3, 4], 12),
        ("d20+5>=6", [9], 1),
        ("d20 + 5 >= 15", [9], 0),
        ("(2d6)>=7", [3, 4], 1),
        ("0+2d6>=7", [3, 4], 1),
        ("{d6,d8}>=7", [3, 4], 1),
        ("7<=2d6", [3, 4], 1),
        # Labels
        ("2d6[fire]+d4 [cold, 1/2] + 3[STR]", [1, 2, 3], 9),
        ("2d6[fire]kh1", [1, 2], 2),
        ("(d6+1)[fire]*2", [1], 4),
        ("1d20+6 dex save", [11], 17),
    ],
)
def test_totals(expr, faces, total):
    assert play(ROLL, {}, *faces, expr=expr).entry.result == {"total": total}


@pytest.mark.parametrize(
    "label",
    [
        *["fire", "Dex save", "death", "kick", "rage", "evade", "x-ray", "force", "max damage"],
        *["poison", "vs AC 15", "to hit, two-handed", "a guess", "xorn", "# again"],
        *["fireball (level 3)", "attack2", "hide/sneak", "élan", "火", "🔥 Kid's turn!"],
    ],
)
def test_a_trailing_label_changes_nothing(label):
    assert rolled("2d6 " + label, [6, 1])[1] == (7, [])


@pytest.mark.parametrize(
    ("expr", "faces", "why", "dropped"),
    [
        ("d20", [9], None, []),
        ("-d20 dex", [9], None, []),
        ("3d6dl-d4+2", [4, 1, 4, 3], "4 +(1) +4 -3 +2 = 7", [1]),
        ("2d6kh", [4, 4], "(4) +4 = 4", [0]),
        ("d4+2d6r1", [1, 1, 3, 5], "1 +(1) +3 +5 = 9", [1]),
        ("2d6!", [6, 2, 3], "6 +2 +3 = 11", []),
        ("2d6!!", [6, 2, 3], "[6 +3] +2 = 11", []),
        ("2d6!!kl+d4", [6, 2, 3, 1], "([6 +3]) +2 +1 = 3", [0, 2]),
        ("2d6min3", [1, 5], "1→3 +5 = 8", []),
        ("2dFmin0", [-1, 1], "[-1]→0 +1 = 1", []),
        ("1-3dF", [-1, 0, 1], "1 +1 -0 -1 = 1", []),
        ("(2d6+1)*2/3", [3, 4], "[3 +4 +1] *2 /3 = 5", []),
        ("d4+{2d6kh,d8+1}kl", [1, 3, 6, 2], "1 +((3) +6) +[2 +1] = 4", [1, 2]),
        ("3d10>=7", [7, 2, 9], "[7, 2, 9 >= 7] = 2", []),
        ("d20+5<15", [9], "[9 +5 < 15] = 1", []),
    ],
)
def test_the_reason_brackets_dropped_dice(expr, faces, why, dropped):
    played = play(ROLL, {}, *faces, expr=expr)
    assert played.story.why == ([why] if why else [])
    assert [at for at, die in enumerate(played.entry.dice) if die[2] & DROPPED] == dropped


def test_dice_that_a_correction_left_over_are_not_explained():
    assert explain("2d6!", [[6, 2, 0], [6, 3, 0], [6, 5, DROPPED]]) == "2 +3 = 5"


def test_a_saved_roll_is_told_by_its_owner_and_name():
    table = {"ada": {"name": "Ada"}}
    story = play(ROLL, table, 3, 4, expr="2d6", who="ada", name="Fireball").story
    assert (story.title, story.why) == ("Ada: Fireball", ["2d6", "3 +4 = 7"])
    story = play(ROLL, table, 3, expr="d6", who="ada").story
    assert (story.title, story.why) == ("Ada: d6", [])


@pytest.mark.parametrize(
    ("expr", "faces", "why"),
    [
        ("1d8+2", [5], "5 *3 +2 = 17"),
        ("2d6-d4", [1, 5, 2], "[1 +5] *3 -2 *3 = 12"),
        ("{d6,7}kh", [3], "[3 *3] +(7) = 9"),
        ("2d6>4", [5, 6], "[5, 6 > 4] *3 = 6"),
    ],
)
def test_times_multiplies_dice_but_not_numbers(expr, faces, why):
    assert rolled(expr, faces, times=3)[1][0] == int(why.split()[-1])
    assert explain(expr, [[8, face, 0] for face in faces], 3) == why


def test_dice_are_asked_for_together_until_a_term_may_need_more():
    faces = [1, 6, 6, 6, 2, 3, 1, 1, 4, 2, 7]
    throws, _ = rolled("d4+2d6![Fire]+d8r1+d10+d12", faces, label="Bow")
    assert [[(die.kind, die.label) for die in throw.dice] for throw in throws] == [
        [(4, "Bow"), (6, "Fire"), (6, "Fire")],
        [(6, "Fire explosion")] * 2,
        [(6, "Fire explosion")],
        [(8, "Bow")],
        [(8, "Bow reroll")],
        [(8, "Bow reroll")],
        [(10, "Bow"), (12, "Bow")],
    ]
    assert len({throw.purpose for throw in throws}) == len(throws)
    assert {throw.note for throw in throws} == {""}


def test_a_corrected_face_does_not_borrow_the_next_terms_die():
    playing = Play(ROLL, {"expr": "d6!+d6"})
    playing.advance({}, entering([2, 5]))
    playing.dice[0] = [6, 6, ENTERED]
    entry = playing.advance({}, entering([3]))
    assert [die[1] for die in entry.dice] == [6, 3, 5]


# The caret stands before the place that the error points at.
MISREAD = {
    "expected dice such as 2d6, or a number": [
        *["^", "2d6+^", "^fire", "^٣d6", "d6*^*2", "(^)", "{d6,^}", "d6>=^", "d6=^>3", "^[a]d6"]
    ],
    "expected a number of sides": ["2d^", "d^ 6", "d^(6)"],
    "expected a number": ["d6r^", "d6ro<^", "d6min^", "d6!>^", "d6r^-1"],
    "expected an operator or a label": [
        *["2d6 ^3", "d20 ^d6", "d20 ^dF", "d20 ^d%", "2 ^d6", "4d6k^z3", "4d6^d1", "d20^dex"],
        *["4d6 ^kh3", "4d6 ^kh", "4d6 ^kz3", "d6 ^!", "d6 ^min 2", "2d6 ^x2", "2d6 ^x 2"],
        *["2d6 ^· 2", "1^.5d6", "d6^)", "d6^,d8", "2^(d6)", "d6 ^(d8)"],
    ],
    "a label with dice or arithmetic in it goes in [ ]": [
        *["2d6 fire ^+ 3", "2d6 fire^-1", "d20 and 2^d4", "d20 hit ^>= 15", "d6 half ^/ 2"]
    ],
    "expected an operator or )": ["(d6^", "(d6^}", "(d6 ^fire)"],
    "expected an operator or }": ["{d6,d8^)"],
    "expected ]": ["d6[fire^"],
    "a second comparison needs brackets": ["1<d6^<5", "2d6>3^=2"],
    "only dice take that modifier": ["{d6,d8}^!", "(d6)^r1", "3^x2"],
    "keep and drop follow dice, or a pool such as {d6,d8}": ["(d6+d8)^kh1", "4^k3"],
    "x explodes a die; to multiply, use *": ["3d6^x10"],
    "that roll would never end": ["d1^!", "d6^rr<7", "d6^!>=1", "d1^r1", "d6^!!>0", "dF^r<2"],
    "cannot divide by zero": ["d6/^0"],
    "a die has 1 to 10000 sides": ["3+^d0", "^2d10001"],
    "a roll has at most 1000 dice": ["600d6+^401d4"],
    "a number has at most 9 digits": ["^1234567890"],
    "brackets go at most 8 deep": ["(((({{{{^(d6)}}}}))))"],
    "that character cannot be shown": ["d6 a^\nb", "d6[^\udcff]"],
}


@pytest.mark.parametrize(
    ("cause", "marked"),
    [(cause, each) for cause, cases in MISREAD.items() for each in cases],
    ids=ascii,
)
def test_a_refusal_names_the_cause_and_the_place(cause, marked):
    text = marked.replace("^", "")
    with pytest.raises(Misread) as caught:
        parse(text)
    error = caught.value
    assert (error.cause, error.text, error.at) == (cause, text, marked.index("^"))


@pytest.mark.parametrize(
    ("expr", "faces", "message"),
    [
        ("d6+", [], 'expected dice such as 2d6, or a number, at the end of "d6+"'),
        ("3+D0", [], 'a die has 1 to 10000 sides, at character 3 of "3+D0"'),
        ("1+" * 250 + "1", [], "a roll is at most 500 characters long"),
        ("6/(d2-1)", [1], "cannot divide by zero"),
        ("-100000000*d10*1000000", [10], "a total has at most 15 digits"),
        ("d6!", [6] * 1000, "a roll has at most 1000 dice, with its rerolls and explosions"),
        ("d6r1+999d6", [1, 2], "a roll has at most 1000 dice, with its rerolls and explosions"),
    ],
)
def test_a_refusal_reads_alone(expr, faces, message):
    with pytest.raises(Refusal) as caught:
        rolled(expr, faces)
    assert str(caught.value) == message


def test_the_limits_themselves_are_allowed():
    assert rolled("1000d10000", [10000] * 1000)[1] == (10**7, [])
    assert rolled("d6!", [6] * 999 + [1])[1] == (5995, [])
    assert rolled("-" * 498 + "d6", [2])[1] == (2, [])
    assert rolled("+".join(["(1)"] * 100), [])[1] == (100, [])
