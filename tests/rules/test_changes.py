"""What each operation means. Stored entries are replayed through these, so they never change."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shared_rules.state.changes import apply, effects_between, enact, revert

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
        (["when", ["hp"], 4, [["set", "str", 1]]], {"str": 1}),
        (["when", ["hp"], 5, [["set", "str", 1]]], {}),
        (["when", ["hp", "scars", "absent"], 5, [["set", "str", 1]]], {"str": 1}),
        (["when", ["hp", "scars", "absent"], 6, [["set", "str", 1]]], {}),
        (["when", ["hp"], 4, [["set", "hp", 0], ["add", "hp", 2, 0, None]]], {"hp": 2}),
        (
            ["when", ["hp"], 4, [["set", "hp", 0], ["when", ["hp"], 1, [["set", "str", 1]]]]],
            {"hp": 0},
        ),
        (["when", ["hp"], 4, [["when", ["str"], 10, [["set", "str", 1]]]]], {"str": 1}),
        (["tally", "items", "Rope", "used", 1, None], {}),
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
        ["when", "a", ["hp"], 1],
        ["when", "a", ["hp"], 1, [], "more"],
        ["when", 7, ["hp"], 1, []],
        ["when", "a", 7, 1, []],
        ["when", "a", [["hp"]], 1, []],
        ["when", "a", ["name"], 1, []],
        ["when", "a", ["hp"], "1", []],
        ["when", "a", ["hp"], 1, None],
        ["when", "a", ["hp"], 1, [["set", "hp", 0], []]],
        ["when", "a", ["hp"], 1, ["set", "hp", 0]],
        ["tally", "a", "scars", "Rope", "used", 1, None],
        ["tally", "a", "hp", "Rope", "used", 1, None],
        ["tally", "a", "items", "Rope", "used", 1],
    ],
)
def test_a_change_that_is_not_understood_is_reported_and_the_rest_apply(strange):
    table = {"a": ADA}
    assert apply(table, [strange, ["set", "a", "str", 9]]) == [strange]
    assert table == {"a": ADA | {"str": 9}}


def test_when_meets_the_changes_before_it_and_comes_before_those_after():
    table = {"a": ADA}
    hit = [["add", "a", "hp", 1, 0, None], ["when", "a", ["hp"], 6, [["set", "hp", 0]]]]
    assert apply(table, hit * 3) == []
    assert table["a"]["hp"] == 1


def test_a_strange_change_within_when_is_reported_and_the_rest_apply():
    table = {"a": ADA}
    change = ["when", "a", ["hp"], 1, [["swap", "hp", 1], ["set", "str", 9]]]
    assert apply(table, [change]) == [["swap", "a", "hp", 1]]
    assert table == {"a": ADA | {"str": 9}}


def kits(*counts):
    items = [{"name": "Kit"} | ({"used": count} if count else {}) for count in counts]
    return {"a": {"items": [{"name": "Rope", "used": 1}, *items]}}


@pytest.mark.parametrize(
    ("before", "amount", "most", "after"),
    [
        ([0], 1, None, [1]),
        ([1], 5, 2, [2]),
        ([2], 1, 2, [2]),
        ([2], -1, 2, [1]),
        ([2], -9, None, [0]),
        ([0, 0], 1, 2, [1, 0]),
        ([2, 0], 1, 2, [2, 1]),
        ([0, 2], -1, 2, [0, 1]),
    ],
)
def test_tally_counts_in_the_first_item_of_its_name_that_has_room(before, amount, most, after):
    table = kits(*before)
    snapshot = dict(table)
    assert apply(table, [["tally", "a", "items", "Kit", "used", amount, most]]) == []
    assert (table, snapshot) == (kits(*after), kits(*before))


@pytest.mark.parametrize(
    "rest", [["used", "1", 2], ["used", 1, "2"], [7, 1, 2], ["name", 1, 2], ["used", 1, 2, 3]]
)
def test_a_malformed_tally_is_reported(rest):
    table, change = kits(1), ["tally", "a", "items", "Kit", *rest]
    assert (apply(table, [change]), table) == ([change], kits(1))


WHO, AMOUNT = st.sampled_from("ab"), st.integers(-6, 12)
CHANGES = st.one_of(
    st.tuples(st.just("set"), WHO, st.sampled_from(["hp", "str"]), st.none() | AMOUNT),
    st.tuples(st.just("add"), WHO, st.just("hp"), AMOUNT, st.just(0), st.just(9)),
    st.tuples(st.just("drain"), WHO, st.just("hp"), AMOUNT, st.just("str"), st.just("dead")),
    st.tuples(st.sampled_from(["put", "push", "take"]), WHO, st.just("scars"), st.integers(1, 3)),
    st.tuples(st.just("when"), WHO, st.just(["hp"]), AMOUNT, st.just([["set", "str", None]])),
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
