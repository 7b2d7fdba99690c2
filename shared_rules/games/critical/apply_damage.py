"""Damage and going out, and what else comes of taking an action."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.engine.fight import end_if_decided, take_turn
from shared_rules.games.critical.game import GAME, SLOTS, has_card, in_force, standing
from shared_rules.state.sheets import SHARED, is_foe, read

if TYPE_CHECKING:
    from typing import Any

    from shared_rules.engine.pending_changes import PendingChanges
    from shared_rules.engine.play import Result
    from shared_rules.state.sheets import Sheet

_FILLERS = " after at end ends is next of one over the their this until when your "


def soaked(sheet: Sheet, amount: int) -> int:
    """What is left of an attack's damage after cover, armor and a known weakness."""
    cards = in_force(sheet)
    if sheet.get("revealed"):
        cards.append(sheet.get("weakness", {}))
    soak: int = sum([card.get("effect", {}).get("soak", 0) for card in cards])
    return amount and max(0, amount - soak - int(sheet.get("cover", 0)))


def wound(pending: PendingChanges, who: str, amount: int) -> None:
    if amount:
        pending.change("add", who, "wounds", amount, 0, None)
        count_cards(pending, who)


def count_cards(pending: PendingChanges, who: str) -> None:
    """Puts a character Out if they have too many cards.

    It is logged as a `when` after every hit, since the deciding one may be on another device.
    """
    then: list[list[Any]]
    if has_card(pending.table[who]):
        health = max(1, pending.table[who].get("health", 0))
        then = [["set", "wounds", health], ["put", "conditions", "out"]]
        pending.change("when", who, ["wounds"], health, then)
        return
    then = [["set", "wounds", None], ["set", "statuses", None]]
    then.append(["set", "conditions", ["exhausted", "out"]])
    then.append(["set", "until", read(pending.table, SHARED, "episode", 1) + 1])
    # Exhausted fills a slot. Out fills the other, so a hit that comes too late is discarded.
    pending.change("when", who, ["wounds", "statuses", "conditions"], SLOTS + 1, then)


def lasts(card: Sheet) -> str:
    """Reads the free text of a card's `expires` as episode, scene, action or ""."""
    text = card.get("effect", {}).get("expires", "").lower()
    for mark in "_-.":
        text = text.replace(mark, " ")
    rest = [word for word in text.split() if f" {word} " not in _FILLERS]
    for span in ("episode session", "scene fight combat", "action turn round check roll"):
        if len(rest) == 1 and rest[0] in span.split():
            return span.split()[0]
    return ""


def expire(pending: PendingChanges, who: str, span: str) -> None:
    sheet = pending.table[who]
    for field in ("statuses", "equipment"):
        for card in sheet.get(field, ()):
            if lasts(card) == span:
                pending.change("take", who, field, card)
    if lasts(sheet.get("weakness", {})) == span:
        pending.set(who, "revealed", None)


def act(pending: PendingChanges, who: str) -> None:
    """Uses up their turn, and all that lasts until their next action."""
    take_turn(pending, GAME, [who])
    pending.set(who, "cover", None)
    pending.set(who, "help", None)
    expire(pending, who, "action")


def under_fire(pending: PendingChanges, who: str, facts: dict[str, Any]) -> None:
    sheet = pending.table[who]
    if not standing(pending.before, not is_foe(sheet)):
        pending.set(who, "suppressed", None)  # Nobody is left to fire.
    elif sheet.get("suppressed"):
        amount = soaked(dict(sheet, cover=0), 2)
        then = [["set", "suppressed", None], ["add", "wounds", amount, 0, None]]
        pending.change("when", who, ["suppressed"], 1, then)
        count_cards(pending, who)
        facts["fire"] = facts.get("fire", 0) + amount


def finish(pending: PendingChanges, who: str, facts: dict[str, Any]) -> Result:
    under_fire(pending, who, facts)
    end_if_decided(pending, GAME)
    return pending.result(facts)


def describe_fire(facts: dict[str, Any]) -> list[str]:
    return ["Under fire: {} damage".format(facts["fire"])] if "fire" in facts else []
