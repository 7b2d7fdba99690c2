"""Rolls and describes one character's check, whatever action it is for."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.dice.die import DROPPED, Throw, die_name, signed
from shared_rules.engine.definitions import CHARACTER, CHOICE, FLAG, LATE, NUMBER, ONCE, Param
from shared_rules.engine.play import Choice
from shared_rules.engine.result_text import ResultText, caption
from shared_rules.errors import Refusal
from shared_rules.games.critical.apply_damage import act, describe_fire
from shared_rules.games.critical.dice import earn_token
from shared_rules.games.critical.game import standing
from shared_rules.games.critical.skills import ATTRIBUTES, LEVELS, SKILLS
from shared_rules.on_demand import on_demand
from shared_rules.state.sheets import name_of

if TYPE_CHECKING:
    from collections.abc import Callable, Generator
    from typing import Any

    from shared_rules.engine.pending_changes import PendingChanges
    from shared_rules.engine.play import Params
    from shared_rules.games.critical.check_attempt import Attempt
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Table

_NAMES = ("d12", "d8")
_REROLLS = ("reroll", "reroll2", "reroll3")


def roll(
    pending: PendingChanges, attempt: Attempt, params: Params
) -> Generator[Throw | Choice | str, Any, dict[str, Any]]:
    """Rolls a check and returns its facts. Unless it is `free`, the caller has to call `finish`."""
    who, dice = attempt.who, attempt.dice
    if who and not params.get("free"):
        helps = pending.table[who].get("help", ())
        attempt.add(sum(helps), 0, "help")
        attempt.sources = [{"name": "Help"}] * len(helps) + attempt.sources
        act(pending, who)
    attempt.spend(pending, len(dice) - 1)
    for number, name in enumerate(_REROLLS):
        if params.get(name):
            if number and not params.get(_REROLLS[number - 1]):
                raise Refusal(name + " needs a first reroll before it")
            if number >= len(attempt.sources):
                raise Refusal("there is no equipment or Help left that rerolls this check")
            if "d8" in params[name] and len(dice) < 2:
                raise Refusal("there is no D8 to reroll without a Hero token")

    places = list(range(len(dice)))
    faces, counted, name, number = places[:], places[:], "", 0
    while places:
        number += 1
        purpose, name = name, "reroll" + str(number) * (number > 1)
        fold = _fold(attempt, places, params.get(name, ()))
        fresh = yield Throw([dice[place] for place in places], "", purpose, fold)
        for place, face in zip(places, fresh):
            pending.dropped += [counted[place]] * (number > 1)
            faces[place], counted[place] = face, pending.thrown
            pending.thrown += 1
        outcome, places = attempt.outcome(faces), []
        if attempt.sources and (outcome != "critical_success" or name in params):
            picked = yield _offer(attempt, name, faces)
            places = [place for place in range(len(dice)) if _NAMES[place] in picked]
        if places:
            attempt.reroll(pending)
    yield outcome

    facts: dict[str, Any] = {"outcome": outcome, "needs": max(1, attempt.needs)}
    if outcome != "critical_failure":
        facts["total"], facts["bonuses"] = attempt.total(faces), attempt.bonuses
    else:
        earn_token(pending)
        if who and attempt.combat:
            pending.change("set", who, "struck", True)
            pending.flags.append("gm_reroll")
    if attempt.harder:
        facts["harder"] = attempt.harder
        if "difficulty" not in params:
            facts["difficulty"] = attempt.difficulty
    return facts


def _fold(attempt: Attempt, places: list[int], later: Any) -> Callable[[Any, int, Any], Any]:
    def fold(held: Any, at: int, face: Any) -> Any:
        held = (held or ()) + (0 if _NAMES[places[at]] in later else face,)
        return attempt.outcome(held) if len(held) == len(attempt.dice) and not later else held

    return fold


def _offer(attempt: Attempt, name: str, faces: list[Any]) -> Choice:
    options: list[tuple[Any, str]] = [([], "Keep it"), (["d12"], f"Reroll D12 ({faces[0]})")]
    if len(faces) > 1:
        options += [(["d8"], f"Reroll D8 ({faces[1]})"), (["d12", "d8"], "Reroll both")]
    note = f"{caption(attempt.outcome(faces))}, {attempt.total(faces)} vs {max(1, attempt.needs)}. "
    return Choice(name, note + attempt.sources[0]["name"] + " can reroll.", options)


@on_demand
def _reasons(pairs: list[Any]) -> str:
    text = ""
    for at in range(0, len(pairs), 2):
        reason = pairs[at + 1]
        # Anything else is a card's name, which stays as its owner wrote it.
        ours = reason in SKILLS + ATTRIBUTES + ("exhausted", "help", "bonus", "unarmed")
        text += " " + signed(pairs[at]) + " " + (caption(reason) if ours else reason)
    return text


@on_demand
def describe_check(entry: Entry, table: Table, what: str, gains: list[str]) -> ResultText:
    result, flags = entry.result, entry.result.get("flags", ())
    faces = {die[0]: die[1] for die in entry.dice if not die[2] & DROPPED}
    if "total" in result:
        added = (" +{} D8".format(faces["c8"]) if "c8" in faces else "") + _reasons(
            result["bonuses"]
        )
        total = "{} vs {}".format(result["total"], result["needs"])
        why = [(str(faces["c12"]) + added + " = " if added else "") + total]
    else:
        why = ["X: no bonus counts"]
        why.append("GM gets a reroll on them" if "gm_reroll" in flags else "Any loss is doubled")
        if "token_lost" in flags or "c8" in faces:
            why.append("Token spent and won back" if "c8" in faces else "A fifth token is lost")
    why += gains + describe_fire(result)
    if "harder" in result:
        difficulty = entry.params.get("difficulty") or result["difficulty"]
        why.append(f"Difficulty {difficulty}" + _reasons(result["harder"]))
    replaced = [f"{die_name(die[0])} {die[1]}" for die in entry.dice if die[2] & DROPPED]
    if replaced:
        why.append("Set aside: " + ", ".join(replaced))
    who = name_of(table, entry.actor) + ": " if entry.actor else ""
    return ResultText(who + what, caption(result["outcome"]), why)


def foes(table: Table, params: Params) -> list[str]:
    return standing(table, True)


WHO = Param("who", CHARACTER, "Who", ("pc", "ally"), required=True)
TARGET = Param("target", CHARACTER, "Target", ("npc", "ally"), required=True, offers=foes)
AGAINST = Param("target", CHARACTER, "Against", ("npc", "ally"), when=ONCE, offers=foes)
HERO = Param("hero", FLAG, "Hero token", when=ONCE)
DIFFICULTY = Param("difficulty", NUMBER, "Difficulty", (1, 20), when=ONCE, marks=LEVELS)
BONUS = Param("bonus", NUMBER, "Bonus", (-20, 20), when=ONCE)
REROLLS = tuple([Param(name, CHOICE, "Reroll", _NAMES, many=True, when=LATE) for name in _REROLLS])
