"""A roll in progress, and entries and effects in words."""

import pytest
from play_support import entering, play

from shared_rules.dice.die import CARRIED, DROPPED, ENTERED, SUMMED
from shared_rules.engine.correction import reopen
from shared_rules.engine.definitions import GAMES, load, load_game
from shared_rules.engine.entry_text import describe, describe_effects
from shared_rules.engine.play import Choice, Play
from shared_rules.engine.result_text import caption
from shared_rules.errors import Refusal
from shared_rules.games.bastionland.attack import ATTACK
from shared_rules.games.exp.task import TASK
from shared_rules.state.entry import Entry, undo_entry

TABLE = {
    "a": {"name": "Rat", "weapons": [{"name": "Teeth", "damage": "d6"}]},
    "t": {"name": "Ida", "hp": 3, "str": 8},
}
BITE = {"who": ["a"], "target": ["t"], "bonus": ["d8"]}


def test_a_roll_asks_for_what_is_missing_until_it_is_whole():
    roll, asked = Play(ATTACK, BITE), []
    for face in (2, 5, 6):
        step = roll.advance(TABLE)
        asked.append((step.note, [die.label for die in step.dice]))
        roll.dice.append([step.dice[0].kind, face, ENTERED])
    assert asked == [
        ("At Ida", ["Rat: Teeth", "Rat: bonus"]),
        ("At Ida", ["Rat: bonus"]),
        ("5 damage: STR save!", ["Ida: STR ≤6"]),
    ]
    assert roll.advance(TABLE).result["outcome"] == "wounded"


@pytest.mark.parametrize(
    ("face", "outcome", "save"),
    [(4, "wounded", 0), (8, "critical_damage", 0), (1, "damaged", DROPPED)],
)
def test_a_corrected_face_leaves_the_other_dice_standing(face, outcome, save):
    roll = reopen(ATTACK, play(ATTACK, TABLE, 2, 5, 7, **BITE).entry, TABLE)
    roll.dice[1] = [8, face, ENTERED]
    entry = roll.advance(TABLE)
    assert entry.result["outcome"] == outcome
    assert entry.dice[2] == [20, 7, ENTERED | CARRIED | save]


def test_a_choice_made_on_a_wrong_face_is_asked_again():
    roll = reopen(TASK, play(TASK, {}, 42, needs=150, otto=True, story="good").entry, {})
    roll.forget_choices()
    assert isinstance(roll.advance({}), Choice)


def test_dice_given_as_a_sum_keep_their_count():
    entry = play(TASK, {}, 50, needs=40).entry
    entry.dice.append([6, 21, SUMMED, 8])
    assert reopen(TASK, entry, {}).abandon().dice[1] == [6, 21, SUMMED | CARRIED | DROPPED, 8]


@pytest.mark.parametrize("armor", [None, 2], ids=["target gone", "other armor"])
def test_a_roll_is_not_reopened_on_a_table_that_gives_another_result(armor):
    entry = play(ATTACK, TABLE, 2, 5, 7, **BITE).entry
    (target,) = BITE["target"]
    table = TABLE | {target: TABLE[target] | {"armor": armor}}
    if armor is None:
        del table[target]
    with pytest.raises(Refusal, match="the sheets have changed"):
        reopen(ATTACK, entry, table)


def test_an_abandoned_roll_keeps_its_dice_and_changes_nothing():
    roll = Play(TASK, {"who": "t", "needs": 150, "otto": True})
    roll.advance(TABLE, entering([42]))
    entry = roll.abandon()
    assert (entry.changes, entry.can_be_undone()) == ([], False)
    story = describe(entry, TASK, TABLE)
    assert (story.title, story.verdict, story.why) == ("Ida: Task", "Abandoned", ["d100 42"])


@pytest.mark.parametrize(("typo", "verdict"), [(None, "Undone"), (0, "Corrected")])
def test_an_undo_cannot_itself_be_undone(typo, verdict):
    undo = undo_entry(play(ATTACK, TABLE, 1, 1, **BITE).entry, typo)
    assert (describe(undo, None, TABLE).verdict, undo.can_be_undone()) == (verdict, False)


@pytest.mark.parametrize("action", [None, ATTACK])
def test_an_entry_from_a_later_version_gets_a_plain_account(action):
    entry = Entry("attack", {"who": "gone"}, {"outcome": "near_miss"}, [["c6", "flame", 0]], [])
    story = describe(entry, action, TABLE)
    assert (story.title, story.verdict, story.why) == ("Someone: Attack", "Near miss", ["D6 flame"])


@pytest.mark.parametrize(
    ("field", "before", "after", "text"),
    [
        ("max_hp", 4, 6, "Max HP 4→6"),
        ("armor", 1, None, "Armor 1→0"),
        ("group", None, "Gang", "Group none→Gang"),
        ("side", "npc", None, "Side npc→pc"),
        ("in_scene", None, False, "In scene no"),
        ("in_scene", False, None, "In scene yes"),
        ("leader", True, None, "Leader no"),
        ("conditions", ["deprived"], ["critical_damage"], "+Critical damage -Deprived"),
        ("scars", [2], [2, 2], "Scars +2"),
        ("items", [{"name": "Rope"}], None, "Items -Rope"),
        ("items", [{"name": "Rope"}], [{"name": "Rope", "used": 1}], "Items changed"),
        ("wounds", 2, ["light", "deep"], "Wounds changed"),
    ],
)
def test_an_effect_in_words(field, before, after, text):
    assert describe_effects([["t", field, before, after]], TABLE) == ["Ida: " + text]


@pytest.mark.parametrize("effect", [["t", "wounds", None, 0], ["t", "turn", 1, 2]])
def test_bookkeeping_and_no_change_go_untold(effect):
    assert describe_effects([effect], TABLE) == []


def test_effects_make_a_line_for_each_sheet_with_numbers_first():
    effects = [["", "hero_tokens", 1, 0], ["t", "conditions", None, ["dead"]], ["t", "str", 2, 0]]
    assert describe_effects(effects, TABLE) == ["Hero tokens 1→0", "Ida: STR 2→0, +Dead"]


def test_captions_change_the_case_of_ascii_alone():
    assert [caption(word) for word in ("d12", "npc", "étourdi", "")] == [
        "d12",
        "NPC",
        "étourdi",
        "",
    ]


@pytest.mark.parametrize("name", GAMES)
def test_a_games_declarations_agree_with_each_other(name):
    game = load_game(name)
    fields = {field.name: field for field in load(f"games.{name}.sheet").FIELDS}
    assert game.name == name
    assert all(fields[field.twin].twin == field.name for field in fields.values() if field.twin)
    assert set(game.each.split()) <= set(game.names())
    for action in map(game.action, game.names()):
        names = [param.name for param in action.params]
        assert len(set(names)) == len(names)
        assert "who" not in names[1:]
        assert all(param.among in names for param in action.params if param.among)
