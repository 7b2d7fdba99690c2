"""What each operation means. Stored entries are replayed through these, so they never change."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shared_rules.table.changes import apply, effects_between, enact, revert

ADA = {"name": "Ada", "hp": 4, "str": 10, "scars": [2]}


@pytest.mark.parametrize(
    ("change", "changed"),
    [
        (["make", {"hp": 1, "dex": 2}], {"hp": 1, "dex": 2}),
        (["set", "hp", 0], {"hp": 0}),
        (["set", "hp", None], {"hp": None}),
        (["add", "hp", -9, None, None], {"hp": -5}),
        (["add", "hp", -9, 0, None], {"hp": 0}),
        (["add", "hp", 9, 0, 6], {"hp": 6}),
        (["add", "str", -1, 0, 4], {"str": 3}),
        (["add", "pounds", 2, 0, None], {"pounds": 2}),
        (["put", "scars", 2], {}),
        (["put", "conditions", "out"], {"conditions": ["out"]}),
        (["push", "scars", 2], {"scars": [2, 2]}),
        (["take", "scars", 2], {"scars": None}),
        (["take", "scars", 3], {}),
        (["drain", "hp", 0, "str", "dead"], {}),
        (["drain", "hp", 4, "str", "dead"], {"hp": 0}),
        (["drain", "hp", 13, "str", "dead"], {"hp": 0, "str": 1}),
        (["drain", "hp", 14, "str", "dead"], {"hp": 0, "str": 0, "conditions": ["dead"]}),
        (["drain", "hp", 3, None, "wrecked"], {"hp": 1}),
        (["drain", "hp", 4, None, "wrecked"], {"hp": 0, "conditions": ["wrecked"]}),
        (["undo"], {}),
    ],
)
def test_operations(change, changed):
    table = {"a": ADA}
    assert apply(table, [[change[0], "a", *change[1:]]]) == []
    assert table == {"a": {key: to for key, to in (ADA | changed).items() if to is not None}}
    assert ADA == {"name": "Ada", "hp": 4, "str": 10, "scars": [2]}


@pytest.mark.parametrize(
    "strange",
    [
        ["swap", "a", "scars", 1],
        ["set", "a", "hp"],
        ["set", "a", "hp", 1, "more"],
        ["set", 7, "hp", 1],
        ["add", "a", "name", 1, None, None],
        ["push", "a", "hp", 1],
        ["drain", "a", "hp", 9, "name", "dead"],
        ["make", "a", []],
    ],
)
def test_a_change_that_is_not_understood_is_reported_and_the_rest_apply(strange):
    table = {"a": ADA}
    assert apply(table, [strange, ["set", "a", "str", 9]]) == [strange]
    assert table == {"a": ADA | {"str": 9}}


WHO, AMOUNT = st.sampled_from("ab"), st.integers(-6, 12)
CHANGES = st.one_of(
    st.tuples(st.just("set"), WHO, st.sampled_from(["hp", "str"]), st.none() | AMOUNT),
    st.tuples(st.just("add"), WHO, st.just("hp"), AMOUNT, st.just(0), st.just(9)),
    st.tuples(st.just("drain"), WHO, st.just("hp"), AMOUNT, st.just("str"), st.just("dead")),
    st.tuples(st.sampled_from(["put", "push", "take"]), WHO, st.just("scars"), st.integers(1, 3)),
).map(list)


@given(st.lists(CHANGES, max_size=6))
def test_effects_lead_from_one_table_to_the_other_and_back(changes):
    before = {"a": ADA}
    after, copy = dict(before), dict(before)
    assert apply(after, changes) == []
    effects = effects_between(before, after)
    enact(copy, effects)
    assert copy == after
    revert(copy, effects)
    assert copy == before
