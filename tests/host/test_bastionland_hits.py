"""Merging a blow of Bastionland's whose record of hits is not as the rules write it."""

import pytest

from dicetower.game_hooks import hooks_for
from shared_rules.state.entry import Entry

HOOKS = hooks_for("bastionland")
TABLE = {"ada": {"name": "Ada", "hp": 1, "str": 9}}
DRAIN = ["drain", "ada", "hp", 3, "str", "dead"]
HIT = ["ada", 0, 0, 3, "damaged"]


def damage(hits, dice=(), **params):
    return Entry("damage", params, {"hits": hits}, list(dice), [DRAIN])


def test_a_sound_hit_is_dealt_again():
    owed = {"what": "save_owed", "score": 7, "mark": "critical_damage", "subject": "ada"}
    assert HOOKS.has_expected_form(damage([HIT]))
    found, _ = HOOKS.changed_outcomes(damage([HIT]), TABLE)
    assert found == [owed]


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
def test_hits_that_do_not_fit_the_entry_are_noticed(hits):
    assert not HOOKS.has_expected_form(damage(hits))


def test_so_are_a_save_with_no_number_and_an_attack_on_nobody():
    assert not HOOKS.has_expected_form(damage([[*HIT, 7]], [[20, "X", 0]]))
    assert not HOOKS.has_expected_form(damage([HIT], attack=True))
