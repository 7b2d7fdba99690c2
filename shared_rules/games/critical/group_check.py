"""The check that all the PCs make at once, and initiative, which is one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.dice.die import Throw
from shared_rules.engine.definitions import CHARACTER, CHOICE, LATE, NUMBER, ONCE, Action, Param
from shared_rules.engine.fight import start_fight
from shared_rules.engine.pending_changes import PendingChanges
from shared_rules.engine.play import Choice
from shared_rules.engine.result_text import ResultText, caption
from shared_rules.errors import Refusal
from shared_rules.games.critical.check_attempt import Attempt
from shared_rules.games.critical.dice import earn_token
from shared_rules.games.critical.game import GAME, standing
from shared_rules.games.critical.skills import ATTRIBUTES, LEVELS, SKILLS
from shared_rules.state.sheets import SHARED, is_player, name_of, names_of, read, seated

if TYPE_CHECKING:
    from collections.abc import Callable, Generator
    from typing import Any, TypeAlias

    from shared_rules.engine.play import Params, Rule
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Table

    Slot: TypeAlias = tuple[Attempt, int]  # Someone's D12 (0) or D8 (1).

# The group's outcome is the last of these that anyone has.
_ORDER = ("failure", "critical_failure", "success", "critical_success")
_REROLLS = ("reroll", "reroll_d8", "reroll2", "reroll2_d8")


def _players(table: Table, params: Params) -> list[str]:
    return [each for each in standing(table, False) if is_player(table[each])]


def _attempts(pending: PendingChanges, params: Params, skill: str) -> list[Attempt]:
    table, hero, attempts = pending.table, params.get("hero", ()), []
    players = _players(table, params)
    if not players:
        raise Refusal("there is no PC in the scene who is not out")
    for name in ("hero",) + _REROLLS:
        for who in params.get(name, ()):
            if who not in players:
                raise Refusal(name_of(table, who) + " is out, or not in the scene")
    for who in players:
        attempt, name = (
            Attempt(table, who, dict(params, hero=who in hero), skill),
            table[who]["name"],
        )
        for die in attempt.dice:
            die.label = name
        asked = [who in params.get(each, ()) for each in _REROLLS]
        if (asked[1] or asked[3]) and who not in hero:
            raise Refusal(name + " has no D8 to reroll without a Hero token")
        if max(asked[:2]) + max(asked[2:]) > len(attempt.sources):
            raise Refusal(name + " has no equipment left that rerolls this check")
        attempts.append(attempt)
    if [name for name in _REROLLS if params.get(name)][:1] in (["reroll2"], ["reroll2_d8"]):
        raise Refusal("reroll2 needs a first reroll before it")
    attempts[0].spend(pending, len(hero))
    return attempts


def _roll(
    pending: PendingChanges, attempts: list[Attempt], params: Params, enough: int
) -> Generator[Throw | Choice | str, Any, dict[str, Any]]:
    """Rolls everyone's dice, and offers rerolls while the outcome is short of `enough`."""
    every = [(each, place) for each in attempts for place in range(len(each.dice))]
    slots, number = every, 0
    counted: dict[tuple[str, int], int] = {}
    while slots:
        number += 1
        dice = [each.dice[place] for each, place in slots]
        fresh = yield Throw(dice, "", str(number), _fold(slots, params, number))
        for (each, place), face in zip(slots, fresh):
            each.faces[place : place + 1] = [face]
            if number > 1:
                pending.dropped.append(counted[each.who, place])
            counted[each.who, place] = pending.thrown
            pending.thrown += 1
        best, picked = max([_ORDER.index(each.outcome(each.faces)) for each in attempts]), []
        for place in (0, 1):
            name = "reroll" + str(number) * (number > 1) + "_d8" * place
            able = [each for each in attempts if each.sources and place < len(each.dice)]
            if able and (best < enough or name in params):
                chosen = yield _offer(pending.table, name, place, able, best)
                picked += [(each.who, place) for each in able if each.who in chosen]
        slots = [slot for slot in every if (slot[0].who, slot[1]) in picked]
        for each in attempts:
            if each in [slot[0] for slot in slots]:
                each.reroll(pending)
    yield _ORDER[best]

    rolls = [[each.who, each.total(each.faces), max(1, each.needs)] for each in attempts]
    facts = {"outcome": _ORDER[best], "difficulty": attempts[0].difficulty, "roll": rolls}
    totals: list[Any] = [total for _, total, _ in rolls if total != "X"]
    if totals:
        facts["total"] = max(totals)
    if best == 1:
        earn_token(pending)
        if attempts[0].combat:
            pending.flags.append("gm_reroll")
            for each in attempts:
                if each.faces[0] == "X":
                    pending.change("set", each.who, "struck", True)
    return facts


def _fold(slots: list[Slot], params: Params, number: int) -> Callable[[Any, int, Any], Any]:
    """Makes a throw's `fold`, whose state is the best outcome so far and the unpaired faces."""
    later = [
        (who, at % 2)
        for at in range(2 * number - 2, len(_REROLLS))
        for who in params.get(_REROLLS[at], ())
    ]
    final = [(each.who, place) for each, place in slots if (each.who, place) not in later]

    def fold(state: Any, at: int, face: Any) -> Any:
        best, held = state or (0, ())
        each, place = slots[at]
        if (each.who, place) not in final:
            return best, held
        held += (face,)
        if place + 1 < len(each.dice) or (each.who, 0) not in final:
            return best, held
        return max(best, _ORDER.index(each.outcome(held[-1 - place :]))), held[: -1 - place]

    return fold


def _offer(table: Table, name: str, place: int, able: list[Attempt], best: int) -> Choice:
    options: list[tuple[Any, str]] = [([], "Keep them")]
    for each in able:
        options.append(([each.who], f"Reroll {name_of(table, each.who)} ({each.faces[place]})"))
    if len(able) > 1:
        options.append(([each.who for each in able], "Reroll all of these"))
    names, die = names_of(table, [each.who for each in able]), "D8" if place else "D12"
    return Choice(name, f"{caption(_ORDER[best])}. {names} can reroll the {die}.", options)


def _check(table: Table, params: Params) -> Rule:
    pending = PendingChanges(table)
    facts = yield from _roll(pending, _attempts(pending, params, ""), params, 3)
    return pending.result(facts)


def _initiative(table: Table, params: Params) -> Rule:
    pending = PendingChanges(table)
    start_fight(pending, GAME)
    if not read(table, SHARED, "round"):
        # The first shots may have come before anyone asked for initiative.
        for who in seated(table):
            for field in GAME.fleeting.split():
                pending.set(who, field, table[who].get(field))
    facts: dict[str, Any] = {}
    if "first" not in params:
        facts = yield from _roll(pending, _attempts(pending, params, "perception"), params, 2)
    elif [name for name in ("hero",) + _REROLLS if params.get(name)]:
        raise Refusal("with first= there is no roll to spend a token or a reroll on")
    if params.get("first") == "npc" or "failure" in facts.get("outcome", ""):
        pending.set(SHARED, "first", "npc")
    return pending.result(facts)


def _describe(entry: Entry, table: Table) -> ResultText:
    params, result = entry.params, entry.result
    outcome, flags = result.get("outcome", ""), result.get("flags", ())
    why = [
        f"{name_of(table, who)} {total}" + f" vs {needs}" * (needs != result["difficulty"])
        for who, total, needs in result.get("roll", ())
    ]
    why = [", ".join(why)] if why else []
    if "gm_reroll" in flags:
        why.append("GM gets a reroll on an X")
    elif outcome == "critical_failure":
        why.append("Any loss is doubled")
    why += ["A fifth token is lost"] * ("token_lost" in flags)
    level = " " + str(result["difficulty"]) if outcome else ""
    if entry.action == "initiative":
        foes = params.get("first") == "npc" or "failure" in outcome
        return ResultText("Initiative" + level, "Foes first" if foes else "PCs first", why)
    why += ["Any advantage is doubled"] * (outcome == "critical_success")
    what = caption(params.get("skill") or params["attribute"])
    return ResultText("Group: " + what + level, caption(outcome), why)


def _some(name: str, label: str, when: int) -> Param:
    return Param(name, CHARACTER, label, ("pc",), many=True, when=when, offers=_players)


_HERO = _some("hero", "Hero tokens", ONCE)
_LAST = (Param("bonus", NUMBER, "Bonus", (-20, 20), when=ONCE),) + tuple(
    [_some(name, "Reroll", LATE) for name in _REROLLS]
)
_CHECK = (
    Param("skill", CHOICE, "Skill", SKILLS, start="perception", columns=3),
    Param("difficulty", NUMBER, "Difficulty", (1, 20), start=2, marks=LEVELS),
    _HERO,
    Param("attribute", CHOICE, "Attribute", ATTRIBUTES, follows="skill"),
)
_START = (
    _HERO,
    Param("first", CHOICE, "Ambush by", ("pc", "npc"), when=ONCE),
    Param("difficulty", NUMBER, "Difficulty", (1, 20), when=ONCE, marks=LEVELS),
)
ACTIONS = (
    Action("group-check", _CHECK + _LAST, _check, _describe, odds=True),
    Action("initiative", _START + _LAST, _initiative, _describe, repeats=False, odds=True),
)
