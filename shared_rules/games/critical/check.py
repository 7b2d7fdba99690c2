"""The individual check: the game's own D12, bonuses, a Hero token's D8, and rerolls."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.dice.die import DROPPED, Die, die_name
from shared_rules.games.critical.skills import ATTRIBUTES, SKILLS, attribute_of
from shared_rules.games.declare import CHARACTER, CHOICE, FLAG, LATE, NUMBER, ONCE, Action, Param
from shared_rules.games.play import Choice, Result, Throw
from shared_rules.games.story import Story, caption, signed
from shared_rules.refusal import Refusal
from shared_rules.table.sheets import SHARED, name_of, read

if TYPE_CHECKING:
    from collections.abc import Generator
    from typing import Any

    from shared_rules.games.play import Params, Rule
    from shared_rules.table.entry import Entry
    from shared_rules.table.sheets import Sheet, Table

D12 = Die("c12", "", ("X", 0, 0, 1, 1, 1, 1, 2, 2, 2, 3, 3))
D8 = Die("c8", "Hero token")
MAX_TOKENS = 4
_NAMES = ("d12", "d8")


def _check(table: Table, params: Params) -> Rule:
    sheet = table[params["who"]]
    skill = params.get("skill")
    attribute = params.get("attribute") or (skill and attribute_of(skill))
    hero = bool(params.get("hero"))
    tokens = min(read(table, SHARED, "hero_tokens", 0), MAX_TOKENS)
    sources = [
        item["name"]
        for item in sheet.get("equipment", ())
        if skill in item.get("reroll", ()) or attribute in item.get("reroll", ())
    ]
    _refuse_if_unplayable(sheet, params, tokens, len(sources))
    bonuses, harder = _modifiers(sheet, skill, attribute)
    bonus = _sum_of(bonuses)
    needs = max(1, params["difficulty"] + _sum_of(harder))

    dice = [D12, D8] if hero else [D12]
    faces = yield Throw(dice)
    dropped = yield from _reroll(dice, faces, bonus, needs, sources, params)

    outcome = _outcome(faces, bonus, needs)
    facts: dict[str, Any] = {"outcome": outcome, "needs": needs}
    changes = [["add", SHARED, "hero_tokens", -1, 0, MAX_TOKENS]] if hero else []
    if outcome == "critical_failure":
        changes.append(["add", SHARED, "hero_tokens", 1, 0, MAX_TOKENS])
        if tokens == MAX_TOKENS and not hero:
            facts["flags"] = ["token_lost"]
    else:
        facts["total"] = sum(faces) + bonus
        facts["bonuses"] = bonuses
    if harder:
        facts["harder"] = harder
    return Result(facts, changes, dropped)


def _refuse_if_unplayable(sheet: Sheet, params: Params, tokens: int, sources: int) -> None:
    if not (params.get("skill") or params.get("attribute")):
        raise Refusal("a check needs a skill or an attribute")
    if "out" in sheet.get("conditions", ()):
        raise Refusal(sheet["name"] + " is out until the scene ends")
    if params.get("hero") and tokens < 1:
        raise Refusal("there is no Hero token left")
    if params.get("reroll2") and not params.get("reroll"):
        raise Refusal("a second reroll needs a first")
    for number, name in enumerate(("reroll", "reroll2")):
        if params.get(name) and number >= sources:
            raise Refusal(sheet["name"] + " has no equipment left that rerolls this check")
        if "d8" in params.get(name, ()) and not params.get("hero"):
            raise Refusal("there is no D8 to reroll without a Hero token")


def _modifiers(sheet: Sheet, skill: str | None, attribute: Any) -> tuple[list[Any], list[Any]]:
    """Bonuses, and additions to the difficulty, each as amount, reason, amount, reason..."""
    bonuses: list[Any] = []
    harder: list[Any] = []
    if sheet.get("main") == attribute:
        bonuses += [1, attribute]
    if skill in sheet.get("skills", ()):
        bonuses += [1, skill]
    if "exhausted" in sheet.get("conditions", ()):
        harder += [1, "exhausted"]
    for card in sheet.get("equipment", []) + sheet.get("statuses", []):
        effect = card.get("effect", {})
        amount = 0
        for given in (card.get("bonus", 0), effect.get("bonus", 0)):
            if isinstance(given, dict):
                amount += given.get(skill, 0) + given.get(attribute, 0)
            else:
                amount += given
        if amount:
            bonuses += [amount, card["name"]]
        if effect.get("difficulty"):
            harder += [effect["difficulty"], card["name"]]
    return bonuses, harder


def _sum_of(pairs: list[Any]) -> int:
    return sum([int(pairs[at]) for at in range(0, len(pairs), 2)])


def _outcome(faces: list[Any], bonus: int, needs: int) -> str:
    if faces[0] == "X":
        return "critical_failure"
    total = sum(faces) + bonus
    if total >= 2 * needs:
        return "critical_success"
    return "success" if total >= needs else "failure"


def _reroll(
    dice: list[Die], faces: list[Any], bonus: int, needs: int, sources: list[str], params: Params
) -> Generator[Throw | Choice, Any, list[int]]:
    """Offers each source once. Updates faces, and returns the dice that were replaced."""
    standing = list(range(len(dice)))
    dropped: list[int] = []
    for number, source in enumerate(sources):
        name = "reroll" + (str(number + 1) if number else "")
        outcome = _outcome(faces, bonus, needs)
        if outcome == "critical_success" and name not in params:
            break
        options: list[tuple[Any, str]] = [([], "Keep it"), (["d12"], f"Reroll D12 ({faces[0]})")]
        if len(dice) > 1:
            options += [(["d8"], f"Reroll D8 ({faces[1]})"), (["d12", "d8"], "Reroll both")]
        total = "X" if faces[0] == "X" else sum(faces) + bonus
        note = f"{caption(outcome)}, {total} vs {needs}. {source} can reroll."
        picked = yield Choice(name, note, options)
        if not picked:
            break
        places = [place for place in range(len(dice)) if _NAMES[place] in picked]
        fresh = yield Throw([dice[place] for place in places], "Reroll with " + source, name)
        for index, place in enumerate(places):
            dropped.append(standing[place])
            standing[place] = len(dice) + len(dropped) - 1
            faces[place] = fresh[index]
    return dropped


def _reasons(pairs: list[Any]) -> str:
    text = ""
    for at in range(0, len(pairs), 2):
        reason = pairs[at + 1]
        # Anything else is a card's name, which stays as its owner wrote it.
        ours = reason in SKILLS or reason in ATTRIBUTES or reason == "exhausted"
        text += " " + signed(pairs[at]) + " " + (caption(reason) if ours else reason)
    return text


def _tell(entry: Entry, table: Table) -> Story:
    params, result = entry.params, entry.result
    faces = {die[0]: die[1] for die in entry.dice if not die[2] & DROPPED}
    if "total" in result:
        hero = " +" + str(faces[D8.kind]) + " D8" if D8.kind in faces else ""
        total = "{} vs {}".format(result["total"], result["needs"])
        added = hero + _reasons(result["bonuses"])
        why = [(str(faces[D12.kind]) + added + " = " if added else "") + total]
    else:
        why = ["X: no bonus counts", "Any loss is doubled"]
        lost = "token_lost" in result.get("flags", ())
        if lost or params.get("hero"):
            why.append("A fifth token is lost" if lost else "Token spent and won back")
    if "harder" in result:
        why.append("Difficulty " + str(params["difficulty"]) + _reasons(result["harder"]))
    replaced = [f"{die_name(die[0])} {die[1]}" for die in entry.dice if die[2] & DROPPED]
    if replaced:
        why.append("Set aside: " + ", ".join(replaced))
    what = caption(params.get("skill") or params["attribute"])
    title = "{}: {} {}".format(name_of(table, entry.actor), what, params["difficulty"])
    return Story(title, caption(result["outcome"]), why)


CHECK = Action(
    "check",
    (
        Param("who", CHARACTER, "Who", ("pc", "ally"), required=True),
        Param("skill", CHOICE, "Skill", SKILLS, start="athletics"),
        Param("difficulty", NUMBER, "Difficulty", (1, 20), required=True, start=2),
        Param("hero", FLAG, "Hero token", when=ONCE),
        Param("attribute", CHOICE, "Attribute", ATTRIBUTES, follows="skill"),
        Param("reroll", CHOICE, "Reroll", _NAMES, many=True, when=LATE),
        Param("reroll2", CHOICE, "Second reroll", _NAMES, many=True, when=LATE),
    ),
    _check,
    _tell,
)
ACTIONS = (CHECK,)
