"""Starts a fight, and passes a turn in one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.dice.die import Throw
from shared_rules.engine.definitions import CHOICE, ONCE, Action, Param
from shared_rules.engine.fight import start_fight
from shared_rules.engine.pending_changes import PendingChanges, diceless
from shared_rules.engine.result_text import ResultText
from shared_rules.engine.turn_actions import TURN_PARAMS, describe_turn, end_turn
from shared_rules.errors import Refusal
from shared_rules.games.bastionland.common import act, explain, passes, save_throw
from shared_rules.games.bastionland.game import (
    ASSUMED_SCORE,
    DISABLING,
    GAME,
    able,
    groups,
    has,
    is_pc,
    shaken,
)
from shared_rules.state.sheets import is_foe, name_of, present, seated

if TYPE_CHECKING:
    from typing import Any

    from shared_rules.engine.play import Params, Rule
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Table


def _initiative(table: Table, params: Params) -> Rule:
    up = [each for each in present(table) if able(table[each])]
    if not up:
        raise Refusal("there is nobody in the scene to take a turn")
    pcs = [] if "first" in params else [each for each in up if is_pc(table[each])]
    if not pcs and "first" not in params:
        raise Refusal("there is no PC in the scene to save: say which side is first")
    pending = PendingChanges(table)
    start_fight(pending, GAME, params.get("first") == "npc")
    # Each fight counts its own casualties, and the opening shot of a save that is still due.
    owing = [x for x in groups(table) if "group" in table[x[0]] and shaken(table, x)]
    for each in [each for each in seated(table) if not [1 for group in owing if each in group]]:
        down = has(table[each], DISABLING) and not is_pc(table[each])
        pending.set(each, "morale", None)
        pending.set(each, "fallen", True if down else None)
    if not pcs:
        return pending.result({})
    needs = [table[each].get("dex", ASSUMED_SCORE) for each in pcs]
    dice = [save_throw(name_of(table, x), "dex", needs[at]).dice[0] for at, x in enumerate(pcs)]
    faces = yield Throw(dice, fold=lambda count, at, face: (count or 0) + passes(face, needs[at]))
    quick = [each for at, each in enumerate(pcs) if passes(faces[at], needs[at])]
    for each in up:
        if not (is_foe(table[each]) or each in quick) and (each in pcs or not quick):
            pending.set(each, "turn", 1)
    outcome = "pcs_first" if quick == pcs else "some_first" if quick else "foes_first"
    return pending.result({"outcome": outcome, "who": pcs, "needs": needs})


def _describe(entry: Entry, table: Table) -> ResultText:
    if "first" in entry.params:
        return ResultText(
            "Round 1", "PCs first" if entry.params["first"] == "pc" else "Foes first", []
        )
    why, quick = [], 0
    for at, who in enumerate(entry.result["who"]):
        face, score = entry.dice[at][1], entry.result["needs"][at]
        quick += passes(face, score)
        place = " first: " if passes(face, score) else " after: "
        why.append(name_of(table, who) + place + explain(face, "dex", score))
    verdict = "PCs first" if quick == len(why) else f"{quick} of {len(why)} first"
    return ResultText("Initiative", verdict if quick else "Foes first", why)


def _end_turn(pending: PendingChanges, params: Params) -> dict[str, Any]:
    """Ends a turn as in every game, but refuses to skip a side's declared attacks."""
    facts = end_turn(PendingChanges(pending.table), params)
    act(pending, facts["who"])
    return facts


_FIRST = Param("first", CHOICE, "Side first", ("pc", "npc"), when=ONCE)
ACTIONS = (
    Action("initiative", (_FIRST,), _initiative, _describe, repeats=False),
    Action("end-turn", TURN_PARAMS, diceless(_end_turn), describe_turn, dice=False),
)
