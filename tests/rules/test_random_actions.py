"""What holds for every action of every game, over seeded evenings of play."""

from collections import Counter
from contextlib import suppress
from functools import cache
from math import sqrt

import pytest
from play_support import odds

from dicetower.campaign.sheet_conversion import fields_of, ids_by_name, read_sheet, write_sheet
from dicetower.play.params import read_params, write_params
from shared_rules.dice.random_source import FairSource
from shared_rules.engine.correction import reopen
from shared_rules.engine.definitions import GAMES, LATE, load_game
from shared_rules.engine.play import Choice, Play
from shared_rules.engine.turns import waiting
from shared_rules.errors import Refusal
from shared_rules.state.changes import revert
from shared_rules.state.sheets import SHARED, seated
from tests.support.parties import table_of
from tests.support.seeded_play import COMMON, Evening

ACTIONS = 2500
SAMPLES = 400
pytestmark = pytest.mark.parametrize("game", GAMES)


@cache
def played(game):
    """Each step's action, parameters, entry and effects, and the tables before and after it."""
    evening, steps = Evening(table_of(game), game), []
    unplayed = set(load_game(game).names())
    for turn in range(4 * ACTIONS):
        if turn >= ACTIONS and not unplayed:  # Some actions are seldom possible.
            break
        if turn % 40 == 0:
            evening.start_again()
        before = dict(evening.table)
        with suppress(Refusal):
            action, params = evening.set_up()
            entry, effects = evening.play(action, params)
            steps.append((action, params, entry, effects, before, dict(evening.table)))
            unplayed.discard(action.name)
    return steps


@pytest.mark.slow
def test_every_action_is_reached_and_told(game):
    for action, _, entry, _, _, after in played(game):
        story = action.describe(entry, after)
        assert story.title
        assert story.verdict
        assert action.dice or not entry.dice
    assert {step[0].name for step in played(game)} == set(load_game(game).names())


@pytest.mark.slow
def test_sheets_stay_what_a_party_file_can_say(game):
    for _, _, entry, effects, _, table in played(game):
        for subject in {effect[0] for effect in effects} & {SHARED, *seated(table)}:
            fields = fields_of(game, subject)
            known = {field.name for field in fields} | {"seat", "game", "name"}
            assert set(table[subject]) <= known, entry.action
            written = write_sheet(table[subject], fields, table)
            again = write_sheet(
                read_sheet(written, fields, ids_by_name(table), "it"), fields, table
            )
            assert {field: value for field, value in written.items() if field in again} == again
            assert not any(value for field, value in written.items() if field not in again)
        names = [table[each]["name"].lower() for each in seated(table)]
        assert len(set(names)) == len(names)


def test_undo_restores_the_table_exactly(game):
    for _, _, _, effects, before, after in played(game):
        table = dict(after)
        revert(table, effects)
        assert table == before


def test_any_roll_can_be_reopened_for_a_correction(game):
    for action, _, entry, _, before, _ in played(game):
        assert len(reopen(action, entry, before).used) == len(entry.dice)


def test_parameters_can_be_typed(game):
    for action, params, _, _, before, _ in played(game):
        assert read_params(action, write_params(action, params, before), before) == params


@pytest.mark.slow
def test_menus_name_only_actions_and_a_fight_always_has_a_turn(game):
    rules, offered = load_game(game), set()
    for *_, entry, _, _, table in played(game):
        for subject in (SHARED, *seated(table)):
            offered.update(rules.menu(table, subject).split())
        if due := rules.due(table, entry):
            offered.add(due[0])
        now, left = waiting(rules, table)
        assert all(table[each].get("turn", 0) < now for each in left)
    assert offered | set(COMMON.split()) == set(rules.names())


def sampled(action, params, table, source):
    play = Play(action, params)
    while isinstance(step := play.advance(table, source.throw), Choice):
        if step.options[0][0]:
            return "undecided"
        play.params[step.name] = step.options[0][0]
    return step.result.get("outcome", "done")


@pytest.mark.slow
def test_odds_sum_to_one_and_agree_with_sampling(game):
    source, compared = FairSource(b"odds"), Counter()
    for action, params, _, _, before, _ in played(game):
        assert not any(param.when == LATE and param.name in params for param in action.params)
        if compared[action.name] >= 6:
            continue
        chances = odds(action, before, **params)
        assert sum(chances.values()) == 1
        runs = SAMPLES if len(chances) > 1 else 10
        compared[action.name] += 1 if len(chances) > 1 else 0.5
        counts = Counter(sampled(action, params, before, source) for _ in range(runs))
        assert set(counts) <= set(chances), (action.name, params)
        for outcome, chance in chances.items():
            spread = 4.5 * sqrt(runs * chance * (1 - chance)) + 1
            assert abs(counts[outcome] - runs * chance) <= spread, (action.name, params, outcome)
