"""A die that has been generated is logged, so no refusal gives a second try at one."""

import pytest

from dicetower.campaign.samples import read_sample
from shared_rules.dice.random_source import FairSource

HIT = "do attack who=Bailiff target=Zoé"


@pytest.fixture
def thrown(monkeypatch):
    """The faces that the laptop's fair source has given."""
    faces, source = [], FairSource(b"generated")

    class Watched:
        def __init__(self, seed):
            pass

        def throw(self, die):
            faces.append(source.throw(die))
            return faces[-1]

    monkeypatch.setattr("dicetower.play.face_source.FairSource", Watched)
    return faces


def generated(run):
    dice = [die for entry in run("log --json") for die in entry["dice"]]
    return [die["face"] for die in dice if die["source"] == "generated"]


@pytest.mark.slow
@pytest.mark.parametrize("dice", ["?", "?,?", "?,20"])
def test_an_attack_stands_whether_or_not_a_save_follows(run, thrown, dice):
    run("import --sample bastionland")
    counts = set()
    for _ in range(12):
        counts.add(len(run(f"{HIT} --dice {dice} --json")["dice"]))
        run("undo")
    assert counts == {1, 2}
    assert generated(run) == [die[1] for die in thrown]


def test_a_hit_and_a_miss_both_stand(run, thrown):
    run("import --sample exp")
    people = read_sample("exp")[1]["characters"]
    line = f"do attack who='{people[0]['name']}' target='{people[-1]['name']}' --dice ? --json"
    outcomes = set()
    for _ in range(12):
        outcomes.add(run(line)["outcome"])
        run("undo")
    assert outcomes == {"hit", "miss"}
    assert generated(run) == [die[1] for die in thrown]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("roll 2d6 --dice ?", "too few dice: 1 given, and a d6 comes next"),
        ("roll d6 --dice ?,3", "too many dice: 2 given, 1 needed"),
        ("roll d6+d8 --dice ?,9", "'9' is not a face of a d8"),
        ("roll d6! --dice ?,7", "'7' is not a face of a d6"),
        ("roll d6/(d1-1)", "cannot divide by zero"),
        (f"{HIT} --dice ?,21", "'21' is not a face of a d20"),
        (f"{HIT} --dice ?,1,1", "too many dice"),
        (f"{HIT} --dice ?,total=3", "the roll needs the face of a d20\n"),
    ],
)
def test_faces_that_cannot_fit_are_refused_before_any_die_is_generated(run, thrown, line, cause):
    run("import --sample bastionland")
    assert cause in run(line, 2)
    assert (thrown, len(run("log --json"))) == ([], 1)


@pytest.mark.parametrize(
    ("game", "line", "face"),
    [
        ("free", "roll 6/(d6-1)", 1),
        ("free", "roll d1000ro500+d4+d20 --dice ?,2,15", 500),
        ("exp", "do task bonus=20 needs=140 otto=yes", 42),
    ],
)
def test_a_roll_that_cannot_end_is_logged_as_abandoned(run, monkeypatch, game, line, face):
    run(f"import --sample {game}")
    fixed = type("Fixed", (), {"throw": lambda self, die: [die.kind, face, 0]})
    monkeypatch.setattr("dicetower.play.face_source.FairSource", lambda seed: fixed())
    assert "abandoned" in run(line, 2).lower()
    assert run("log --json")[-1]["flags"] == ["abandoned"]
    assert generated(run) == [face]
