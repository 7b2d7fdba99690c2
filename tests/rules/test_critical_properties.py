"""Critical's odds against brute force, and its sheets over seeded evenings."""

from fractions import Fraction

import pytest
from play_support import odds
from test_critical_table import VEST, party
from test_random_actions import played

from shared_rules.dice.die import Throw
from shared_rules.engine.odds import OutcomeSearch
from shared_rules.games.critical.game import GAME, able, has_card
from shared_rules.state.sheets import seated

LENS = {"name": "Lens", "reroll": ["mental", "physical"]}
# Few different faces keep brute force quick.
TABLE = party(
    {"d12_faces": "X 0 0 0 0 0 0 2 2 2 2 2", "d8_faces": "0 0 0 0 0 3 3 3"},
    joanna={"equipment": [LENS, LENS], "conditions": ["exhausted"]},
    luke={"equipment": [LENS, LENS, VEST], "struck": True},
    max=None,
    merc={"attack": 3},
)
SHOOT = {"who": "luke", "target": "merc", "hero": True, "difficulty": 3}
LOOK = {"skill": "perception", "difficulty": 2}
BOTH = ["joanna", "luke"]


@pytest.mark.parametrize(
    ("name", "params"),
    [
        ("attack", SHOOT),
        ("attack", SHOOT | {"reroll": ["d12"]}),
        ("attack", SHOOT | {"reroll": ["d8"], "reroll2": ["d12"]}),
        ("attack", SHOOT | {"reroll": ["d12", "d8"], "reroll2": ["d8"]}),
        ("group-check", LOOK | {"hero": BOTH}),
        ("group-check", LOOK | {"hero": ["luke"], "reroll": BOTH}),
        ("group-check", LOOK | {"hero": BOTH, "reroll_d8": ["joanna"], "reroll": ["luke"]}),
        ("initiative", {"hero": ["luke"], "reroll": ["luke"], "reroll2_d8": ["luke"]}),
        ("initiative", {"hero": ["luke"], "reroll_d8": ["luke"], "reroll2": BOTH}),
        ("npc-attack", {"who": "merc", "target": "luke"}),
        ("npc-attack", {"who": "merc", "target": "luke", "reroll": [2]}),
    ],
)
def test_folded_odds_equal_brute_force(monkeypatch, name, params):
    folded = odds(GAME.action(name), TABLE, **params)
    monkeypatch.setattr(Throw, "fold", property(lambda _: None, lambda *_: None), raising=False)
    assert folded == odds(GAME.action(name), TABLE, **params)
    assert len(folded) > 2


@pytest.mark.parametrize(
    ("faces", "twelfths"),
    [
        ({}, {"critical_success": 5, "success": 6, "critical_failure": 1}),
        (
            {"d12_faces": "X X X 0 0 0 0 0 0 0 0 9"},
            {"critical_success": 1, "success": 8, "critical_failure": 3},
        ),
    ],
)
def test_odds_follow_the_real_faces(faces, twelfths):
    chances = odds(GAME.action("check"), party(faces), who="luke", skill="combat", difficulty=2)
    assert chances == {outcome: Fraction(ways, 12) for outcome, ways in twelfths.items()}


@pytest.mark.parametrize(
    ("name", "params", "steps"),
    [
        ("attack", {"who": "luke", "target": "merc", "hero": True}, 500),
        ("group-check", LOOK | {"hero": BOTH, "difficulty": 4}, 2000),
        ("npc-attack", {"who": "merc", "target": "luke"}, 2000),
    ],
)
def test_odds_take_few_steps_even_for_eight_pcs_or_ten_dice(name, params, steps):
    table = party(merc={"attack": 10}, **{f"pc{at}": {} for at in range(5)})
    chances = OutcomeSearch(GAME.action(name), table, params, steps).finish()
    assert sum(Fraction(ways, out_of) for (_, out_of), ways in chances.items()) == 1


def test_sheets_stay_legal():
    reached = set()
    for *_, entry, _, _, table in played("critical"):
        reached.update(entry.result.get("flags", []), entry.result)
        assert 0 <= table[""].get("hero_tokens", 0) <= 4
        for sheet in [table[each] for each in seated(table)]:
            wounds, tired = sheet.get("wounds", 0), "exhausted" in sheet.get("conditions", [])
            if has_card(sheet):
                assert 0 <= wounds <= sheet["health"]
                assert able(sheet) == (wounds < sheet["health"])
            else:
                assert 0 <= wounds + len(sheet.get("statuses", [])) + tired <= 2
                assert tired or "until" not in sheet
            for item in sheet.get("equipment", []):
                assert 0 <= item.get("used", 0) <= item.get("uses", 0)
            assert sheet.get("difficulty", 1) >= 1
            assert sum("wielded" in weapon for weapon in sheet.get("weapons", [])) <= 1
    assert reached >= {"fire", "ability", "gm_reroll", "token_lost", "fight_won", "hero"}
