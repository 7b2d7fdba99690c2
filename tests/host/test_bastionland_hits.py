"""Merging a blow of Bastionland's whose record of hits is not as the rules write it."""

import pytest

from dicetower.game_hooks import hooks_for
from shared_rules.state.entry import Entry

TABLE = {"ada": {"name": "Ada", "hp": 1, "str": 9}}
DRAIN = ["drain", "ada", "hp", 3, "str", "dead"]
HIT = ["ada", 0, 0, 3, "damaged"]


def differences(hits, dice=(), **params):
    entry = Entry("damage", params, {"hits": hits}, list(dice), [DRAIN])
    found, _ = hooks_for("bastionland").changed_outcomes(entry, TABLE)
    return found


def test_a_sound_hit_is_dealt_again():
    owed = {"what": "save_owed", "score": 7, "mark": "critical_damage", "subject": "ada"}
    assert differences([HIT]) == [owed]


@pytest.mark.parametrize(
    "hits",
    [
        None,
        [],
        [7],
        [HIT[:4]],
        [HIT, HIT],
        [["bram", *HIT[1:]]],
        [["ada", 0, 0, "3", ""]],
        [[*HIT, 7]],
    ],
)
def test_hits_that_do_not_fit_the_entry_are_passed_over(hits):
    assert differences(hits) == []


def test_so_are_a_save_with_no_number_and_an_attack_on_nobody():
    assert differences([[*HIT, 7]], [[20, "X", 0]]) == []
    assert differences([HIT], attack=True) == []
