"""Plays a game's actions from names and words, as the command line and the tracker give them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from dicetower.campaign.sheets import ids_by_name
from dicetower.campaign.values import (
    fold,
    read_character,
    read_choice,
    read_flag,
    read_keys,
    read_number,
)
from dicetower.rolling import finish
from shared_rules.games.declare import CHARACTER, CHOICE, FLAG, NUMBER, load_game
from shared_rules.games.play import Play
from shared_rules.refusal import Refusal

if TYPE_CHECKING:
    from dicetower.campaign.campaign import Campaign, Logged
    from shared_rules.games.declare import Action, Game, Param
    from shared_rules.table.sheets import Table


def game_of(campaign: Campaign) -> Game:
    if game := load_game(campaign.game):
        return game
    raise Refusal(f"this dicetower does not know the game {campaign.game!r}: update it")


def play_action(campaign: Campaign, name: str, given: dict[str, str], dice: str | None) -> Logged:
    actions = {action.name: action for action in game_of(campaign).actions}
    action = actions[read_choice(name, actions, "action")]
    with campaign.database.writing():
        table = campaign.table()
        return campaign.record(finish(Play(action, read_params(action, given, table)), table, dice))


def read_params(action: Action, given: dict[str, str], table: Table) -> dict[str, Any]:
    found = read_keys(given, [param.name for param in action.params], action.name)
    params = {}
    for param in action.params:
        if param.name not in found:
            if param.required:
                raise Refusal(f"{action.name} needs {usage(param)}")
        elif not param.many:
            params[param.name] = _read_param(found[param.name], param, table)
        else:
            words = _split(found[param.name], table)
            values = [_read_param(word, param, table) for word in words]
            if param.kind == CHARACTER and len(set(values)) < len(values):
                raise Refusal(f"{param.name}: names the same character twice")
            params[param.name] = values
    return params


def _split(text: str, table: Table) -> list[str]:
    """Splits at commas, except those inside a character's name."""
    names = {fold(name) for name in ids_by_name(table)}
    parts, words = text.split(","), []
    if len(parts) > 100:
        raise Refusal("a list has at most 100 items")
    while parts:
        ends = range(len(parts), 1, -1)
        end = next((end for end in ends if fold(",".join(parts[:end])) in names), 1)
        words.append(",".join(parts[:end]))
        del parts[:end]
    return words


def _read_param(word: str, param: Param, table: Table) -> Any:
    if param.kind == NUMBER:
        return read_number(word, param.options, param.name)
    if param.kind == FLAG:
        return read_flag(word, param.name)
    if param.kind == CHOICE:
        return read_choice(word, param.options, param.name)
    if param.kind == CHARACTER:
        subject = read_character(word, ids_by_name(table), param.name)
        if not param.allows(table[subject]):
            sides = " or ".join(param.options)
            raise Refusal(f"{param.name}: {table[subject]['name']} is not on the {sides} side")
        return subject
    return word


def usage(param: Param) -> str:
    shapes = {
        NUMBER: "N",
        FLAG: "yes",
        CHARACTER: "NAME",
        CHOICE: "|".join(map(str, param.options)),
    }
    return f"{param.name}={shapes.get(param.kind, 'TEXT')}{',...' if param.many else ''}"
