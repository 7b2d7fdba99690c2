"""One character's part in a check: their dice, bonuses and rerolls, and the mark to reach."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.errors import Refusal
from shared_rules.games.critical.dice import MAX_TOKENS, die_of
from shared_rules.games.critical.game import able, in_force, standing
from shared_rules.games.critical.skills import attribute_of
from shared_rules.state.sheets import SHARED, read

if TYPE_CHECKING:
    from typing import Any

    from shared_rules.engine.pending_changes import PendingChanges
    from shared_rules.engine.play import Params
    from shared_rules.state.sheets import Sheet, Table


class Attempt:
    """One character's check.

    `bonuses` and `harder` alternate amounts and reasons, and `who` is "" for someone with no sheet.

    Naming the `skill` makes it one of combat's own checks, whose difficulty the foes set.
    """

    def __init__(self, table: Table, who: str, params: Params, skill: str = "") -> None:
        sheet, target = table[who] if who else {}, params.get("target")
        for each in (who, target, params.get("ally")):
            if each and not able(table[each]):
                raise Refusal(table[each]["name"] + " is out")
        if who and who in (target, params.get("ally")):
            raise Refusal(sheet["name"] + " has to pick someone else")
        self.who = who
        self.combat = bool(skill or target or read(table, SHARED, "round"))
        self.difficulty: int = params.get("difficulty", 0)
        if self.combat and not self.difficulty:
            foes = [target] if target else standing(table, True)
            self.difficulty = max([table[each].get("difficulty", 0) for each in foes] + [0])
        if not self.difficulty:
            raise Refusal("a check needs a difficulty, or a foe who has one")
        skill = skill or params.get("skill", "")
        attribute = params.get("attribute") or (skill and attribute_of(skill))
        if who and not attribute:
            raise Refusal("a check needs a skill or an attribute")
        self.dice = [die_of(table, 12)] + [die_of(table, 8, "Hero token")] * bool(
            params.get("hero")
        )
        self.faces: list[Any] = []
        self.bonuses: list[Any] = []
        self.harder: list[Any] = []
        self.bonus, self.needs = 0, self.difficulty
        self.add(sheet.get("main") == attribute, 0, attribute)
        self.add(skill in sheet.get("skills", ()) and read(table, SHARED, "episode") != 0, 0, skill)
        self.add(0, "exhausted" in sheet.get("conditions", ()), "exhausted")
        cards = in_force(sheet)
        if target and table[target].get("revealed"):
            cards.append(table[target].get("weakness", {}))
        self.sources: list[Sheet] = []
        limited = []
        for card in cards:
            effect, amount = card.get("effect", {}), 0
            for given in (card.get("bonus", 0), effect.get("bonus", 0)):
                by_name = isinstance(given, dict)
                amount += given.get(skill, 0) + given.get(attribute, 0) if by_name else given
            self.add(amount, effect.get("difficulty", 0), card.get("name", "Weakness"))
            if skill in card.get("reroll", ()) or attribute in card.get("reroll", ()):
                if card.get("heals") or not card.get("uses"):
                    self.sources.append({"name": card["name"]})
                elif card.get("used", 0) < card["uses"]:
                    limited.append(card)
        self.sources += limited
        self.add(params.get("bonus", 0), 0, "bonus")

    def add(self, bonus: int, harder: int, reason: str) -> None:
        if bonus:
            self.bonuses += [int(bonus), reason]
        if harder:
            self.harder += [int(harder), reason]
        self.bonus += bonus
        self.needs += harder

    def total(self, faces: Any) -> Any:
        return "X" if faces[0] == "X" else sum(faces) + self.bonus

    def outcome(self, faces: Any) -> str:
        total, needs = self.total(faces), max(1, self.needs)
        if total == "X":
            return "critical_failure"
        if total >= 2 * needs:
            return "critical_success"
        return "success" if total >= needs else "failure"

    def spend(self, pending: PendingChanges, hero: int) -> None:
        """Takes the Hero tokens that are played on this check."""
        if hero > min(read(pending.table, SHARED, "hero_tokens", 0), MAX_TOKENS):
            raise Refusal("there is no Hero token left" + " for one of them" * (hero > 1))
        if hero:
            pending.change("add", SHARED, "hero_tokens", -hero, 0, MAX_TOKENS)

    def reroll(self, pending: PendingChanges) -> None:
        card = self.sources.pop(0)
        if "uses" in card:
            pending.change("tally", self.who, "equipment", card["name"], "used", 1, card["uses"])
