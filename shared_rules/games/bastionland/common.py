"""What the mechanics share: the save, the weight of Bulky items, and using up a turn."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.dice.die import Die, Throw
from shared_rules.engine.fight import take_turn
from shared_rules.engine.result_text import ResultText, caption
from shared_rules.errors import Refusal
from shared_rules.games.bastionland.game import GAME, GONE, able, declared, has, overloaded
from shared_rules.state.cache import known
from shared_rules.state.sheets import SHARED, is_foe, present, read

if TYPE_CHECKING:
    from shared_rules.engine.pending_changes import PendingChanges
    from shared_rules.engine.play import Params
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Sheet, Table

_REMARKS = (("bulky", "Over 2 Bulky items: 0 HP"), ("melee", "No ranged weapon in melee"))


def refuse_if(sheet: Sheet, conditions: tuple[str, ...], what: str) -> None:
    for mark in has(sheet, conditions):
        raise Refusal("{} cannot {}: {}".format(sheet["name"], what, caption(mark)))


def passes(face: int, score: int) -> bool:
    return face == 1 or (face != 20 and face <= score)


def save_throw(name: str, ability: str, score: int, note: str = "", purpose: str = "") -> Throw:
    die = Die(20, f"{name}: {ability.upper()} ≤{score}")
    return Throw([die], note, purpose, lambda _, at, face: passes(face, score))


def explain(face: int, ability: str, score: int) -> str:
    if passes(face, score) != (face <= score):
        return f"natural {face}"
    return "{} {} {} {}".format(face, "≤" if face <= score else ">", ability.upper(), score)


def apply_bulky(pending: PendingChanges, *subjects: str) -> None:
    """Sets HP to 0 for anyone with too many Bulky items.

    A party file can overload someone, so every action that involves them checks.
    """
    for each in subjects:
        if overloaded(pending.table[each]):
            pending.set(each, "hp", 0)
            flag(pending, "bulky")


def flag(pending: PendingChanges, name: str) -> None:
    if name not in pending.flags:
        pending.flags.append(name)


def with_remarks(entry: Entry, title: str, verdict: str, why: list[str]) -> ResultText:
    """Returns an entry's text, with a remark for each of its flags."""
    flags = entry.result.get("flags", ())
    return ResultText(title, verdict, why + [text for name, text in _REMARKS if name in flags])


def act(pending: PendingChanges, subjects: list[str]) -> None:
    """Uses up their turn. For one who has declared, this action takes the place of that one."""
    table = pending.before
    take_turn(pending, GAME, [each for each in subjects if "declared" not in table[each]])
    moved_on = read(pending.table, SHARED, "round") != read(table, SHARED, "round")
    for other in declared(table):
        if moved_on or [1 for each in subjects if is_foe(table[each]) != is_foe(table[other])]:
            raise Refusal(table[other]["name"] + " has declared an attack: resolve it first")
    for each in subjects:
        pending.set(each, "declared", None)


def targets(table: Table, params: Params) -> list[str]:
    """Lists whom `who` can attack, with opponents who are still up first."""
    who = params.get("who") or []
    who = who if isinstance(who, list) else [who]
    side = bool(who) and is_foe(table.get(who[0], {}))
    cached, key = known(table), ("targets", side)
    if key not in cached:
        ranks: list[list[str]] = [[], [], [], []]
        for each in present(table):
            sheet = table[each]
            if not has(sheet, GONE):
                ranks[2 * (is_foe(sheet) == side) + (not able(sheet))].append(each)
        cached[key] = ranks[0] + ranks[1] + ranks[2] + ranks[3]
    return [each for each in cached[key] if each not in who]
