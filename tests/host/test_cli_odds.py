"""`dicetower odds`: the figures, the chart, and what it refuses."""

from fractions import Fraction

import pytest

from dicetower.db.database import data_folder
from dicetower.stats.odds.chart import chart, percent


def test_notation_needs_no_campaign_and_stores_nothing(run):
    odds = run("odds 2d20kh1 --json")
    assert (odds["mean"], odds["totals"]["1"], odds["totals"]["20"]) == (
        "553/40",
        "1/400",
        "39/400",
    )
    assert list(data_folder().iterdir()) == []


@pytest.mark.parametrize(
    ("words", "mean"),
    [("-d4 + 1", "-3/2"), ("dF", "0"), ("4dF+2 Will", "2"), ("d20+5 '>=' 15", "11/20"), ("7", "7")],
)
def test_notation_as_it_is_typed(run, words, mean):
    assert run(f"odds {words} --json")["mean"] == mean


def test_the_chart_of_a_total(run):
    assert run("odds 2d2").splitlines() == [
        "Total  Chance  Or more",
        "    2   25.0%   100.0%  " + "█" * 20,
        "    3   50.0%    75.0%  " + "█" * 40,
        "    4   25.0%    25.0%  " + "█" * 20,
        "Mean 3.00",
    ]


@pytest.mark.parametrize("expr", ["d1000", "30d6", "3d10!", "d6*1000+d100"])
def test_a_long_chart_is_grouped_and_loses_no_chance(run, expr):
    rows = [line for line in run(f"odds {expr}").splitlines() if "%" in line]
    assert 5 < len(rows) <= 41
    chances = [line.split("%")[0].split()[-1] for line in rows]
    assert sum(float(each) for each in chances if each[0] != "<") == pytest.approx(100, abs=2)


def test_the_chart_of_an_action():
    assert chart({"outcomes": {"critical_success": "1/5", "failure": "4/5"}}) == [
        "Critical success  20.0%  1/5  " + "█" * 10,
        "         Failure  80.0%  4/5  " + "█" * 40,
    ]


def test_a_chance_is_never_rounded_to_nothing_or_to_certainty():
    chances = [0, Fraction(1, 5000), Fraction(1, 3), Fraction(4999, 5000), 1]
    assert [percent(each) for each in chances] == ["0.0%", "<0.1%", "33.3%", ">99.9%", "100.0%"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "action", "outcomes"),
    [
        (
            "critical",
            "check who=Rook skill=combat difficulty=2",
            {"critical_success": "5/12", "success": "1/2", "critical_failure": "1/12"},
        ),
        ("bastionland", "SAVE who=ada ability=dex", {"success": "13/20", "failure": "7/20"}),
        (
            "bastionland",
            "attack who=Bailiff target=Zoé",
            {"damaged": "5/8", "scar": "1/8", "wounded": "11/160", "critical_damage": "29/160"},
        ),
        (
            "bastionland",
            "initiative",
            {"pcs_first": "39/250", "some_first": "19/25", "foes_first": "21/250"},
        ),
        ("bastionland", "hour-passes", {"done": "1"}),
        ("exp", "attack who=Tansy target='Glass Eel'", {"hit": "421/1000", "miss": "579/1000"}),
        (
            "exp",
            "task needs=200 otto=yes",
            {"success": "1/10000", "failure": "9899/10000", "undecided": "1/100"},
        ),
    ],
)
def test_an_action_changes_nothing(run, game, action, outcomes):
    run(f"import --sample {game}")
    assert run(f"odds {action} --json") == {"outcomes": outcomes}
    assert len(run("log --json")) == 1


@pytest.mark.parametrize(
    ("game", "action", "mean"),
    [("free", "named-roll who=Osgood name=fireball", "28"), ("exp", "sphincter", "101/2")],
)
def test_an_action_that_only_rolls_notation_has_its_totals(run, game, action, mean):
    run(f"import --sample {game}")
    assert run(f"odds {action} --json")["mean"] == mean


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "odds needs dice or an action"),
        ("1000d10000", "too"),
        ("2d6+", "^"),
        ("d20 --dice 3", 'no option "--dice"'),
        ("chek", "did you mean check?"),
        ("check who=Nobody", "nobody is called"),
        ("attack who=Rook", "attack needs target=NAME"),
    ],
)
def test_refusals(run, words, cause):
    run("import --sample critical")
    assert cause in run(f"odds {words}", 2)
