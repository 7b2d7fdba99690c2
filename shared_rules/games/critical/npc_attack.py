"""An attack from an NPC card: the GM's D6s, each read from its combat table."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.dice.die import Throw, show_face
from shared_rules.engine.definitions import CHARACTER, FLAG, LATE, NUMBER, OWN, Action, Param
from shared_rules.engine.pending_changes import PendingChanges
from shared_rules.engine.play import Choice
from shared_rules.engine.result_text import ResultText
from shared_rules.errors import Refusal
from shared_rules.games.critical.apply_damage import act, describe_fire, finish, soaked, wound
from shared_rules.games.critical.dice import MAX_DICE, die_of
from shared_rules.games.critical.game import able, standing
from shared_rules.state.sheets import is_foe, name_of

if TYPE_CHECKING:
    from typing import Any

    from shared_rules.engine.play import Params, Rule
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Sheet, Table


def _count(table: Table, params: Params) -> int:
    """Returns how many dice the attack has. Refuses one that cannot be made."""
    sheet, target = table[params["who"]], table[params["target"]]
    for each in (sheet, target):
        if not able(each):
            raise Refusal(each["name"] + " is out")
    if params["who"] == params["target"]:
        raise Refusal(sheet["name"] + " has to pick someone else")
    for field in ("attack", "combat_table"):
        if not sheet.get(field):
            raise Refusal("{} has no {} on their card".format(sheet["name"], field))
    count: int = min(sheet["attack"], MAX_DICE)
    if params.get("reroll"):
        if not target.get("struck"):
            raise Refusal("the GM has no reroll: " + target["name"] + " has not thrown an X")
        if max(params["reroll"]) > count:
            raise Refusal(f"reroll: the dice are numbered 1 to {count}")
    return count


def _damage(card: Sheet, face: str) -> int:
    value = card.get(face, 0)
    return max(0, value) if isinstance(value, int) else 0


def _attack(table: Table, params: Params) -> Rule:
    pending, who, target = PendingChanges(table), params["who"], params["target"]
    count, die = _count(table, params), die_of(table, 6)
    card = table[who]["combat_table"]
    if params.get("melee"):
        card = {face: value for face, value in card.items() if value != "suppressive_fire"}
    later = params.get("reroll", ())

    def fold(total: Any, at: int, face: Any) -> int:
        return (total or 0) + (0 if at + 1 in later else _damage(card, face))

    faces = yield Throw([die] * count, "", "", fold)
    if table[target].get("struck"):
        picked = yield _offer(table[target]["name"], card, faces)
        pending.dropped, later = [at for at in range(count) if at + 1 in picked], ()
        if pending.dropped:
            fresh = yield Throw([die] * len(pending.dropped), "", "reroll", fold)
            faces = [faces[at] for at in range(count) if at not in pending.dropped] + fresh

    dealt = sum([_damage(card, face) for face in faces])
    facts: dict[str, Any] = {"damage": soaked(table[target], dealt)}
    if dealt != facts["damage"]:
        facts["amount"] = dealt
    act(pending, who)
    pending.set(target, "struck", None)
    wound(pending, target, facts["damage"])
    facts["outcome"] = "damaged" if facts["damage"] else "no_damage"
    specials = [card.get(face) for face in faces]
    if not able(pending.table[target]):
        facts["outcome"] = "out"
    elif "suppressive_fire" in specials:
        pending.change("set", target, "suppressed", True)
        pending.flags.append("suppressed")
    if "ability" in specials:
        pending.flags.append("ability")
        facts["ability"] = table[who].get("ability", "Special ability")
    return finish(pending, who, facts)


def _offer(name: str, card: Sheet, faces: list[Any]) -> Choice:
    """Offers to reroll the weakest die, the two weakest and so on, from all that did nothing up."""
    ranked = sorted(
        [(_damage(card, face), bool(card.get(face)), at) for at, face in enumerate(faces)]
    )
    places = [each[2] for each in ranked]
    options: list[tuple[Any, str]] = [([], "Keep them")]
    for count in range(max(1, len([each for each in ranked if not each[1]])), len(faces) + 1):
        label = "Reroll " + " ".join([faces[at] for at in places[:count]])
        options.append((sorted([at + 1 for at in places[:count]]), label))
    return Choice(
        "reroll", " ".join(faces) + ". The GM can reroll, after " + name + "'s X.", options
    )


def _describe(entry: Entry, table: Table) -> ResultText:
    result = entry.result
    suppressed = "suppressed" in result.get("flags", ())
    verdict = "Suppressed" if suppressed else "No damage"
    why = [" ".join([show_face(die) for die in entry.dice])]
    if "ability" in result and not suppressed:
        verdict = "Special"
    if result["damage"]:
        verdict = "{} damage".format(result["damage"])
    if "amount" in result:
        why.append("{} before cover and armor".format(result["amount"]))
    if suppressed:
        why.append("Take cover, or 2 damage")
    if "ability" in result:
        why.append(result["ability"])
    title = name_of(table, entry.actor) + ": Attack " + name_of(table, entry.params["target"])
    return ResultText(title, verdict, why + describe_fire(result))


def _opponents(table: Table, params: Params) -> list[str]:
    return standing(table, "who" in params and not is_foe(table[params["who"]]))


_PARAMS = (
    Param("who", CHARACTER, "Who", ("npc", "ally"), required=True),
    Param("target", CHARACTER, "Target", required=True, when=OWN, offers=_opponents),
    Param("melee", FLAG, "In melee", when=OWN),
    Param("reroll", NUMBER, "Reroll", (1, MAX_DICE), many=True, when=LATE),
)
ACTIONS = (Action("npc-attack", _PARAMS, _attack, _describe, secret=True),)
