"""Entries and effects in words. Text is made when it is shown, and never stored."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.dice.names import thrown_name
from shared_rules.engine.definitions import load_game
from shared_rules.engine.result_text import ResultText, caption, label_of
from shared_rules.on_demand import on_demand
from shared_rules.state.sheets import SHARED, name_of, read

if TYPE_CHECKING:
    from typing import Any

    from shared_rules.engine.definitions import Action
    from shared_rules.state.changes import Effect
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Table

# The rules' own bookkeeping, and what a story says better.
UNTOLD = (
    " seat removed round first turn initiative until struck declared morale fallen replaced"
    " scene episode lowered started suppressed revealed "
)
_REMARKS = (("fight_won", "The fight is won"), ("fight_lost", "The fight is lost"))


def describe(entry: Entry, action: Action | None, table: Table) -> ResultText:
    """Puts any entry into words. `action` is None for one that the game does not declare."""
    if action and not entry.abandoned():
        try:
            story = action.tell(entry, table)
            story.why += _remarks(entry)
            "".join([story.title, story.verdict] + story.why)  # It fails unless all are text.
            return story
        except (KeyError, IndexError, TypeError, ValueError, AttributeError):
            pass  # From a later version: the plain account below still holds.
    return _describe_plainly(entry, table)


@on_demand
def _describe_plainly(entry: Entry, table: Table) -> ResultText:
    if entry.action == "mark-die":
        return ResultText("Test: " + str(entry.params.get("name")), f"{len(entry.dice)} thrown", [])
    who = name_of(table, entry.actor) + ": " if entry.actor else ""
    title = who + str(entry.params.get("expr", label_of(entry.action)))
    faces = [f"{thrown_name(die)} {die[1]}" for die in entry.dice]
    verdict = entry.result.get("outcome", entry.result.get("total", "done"))
    if entry.abandoned():
        verdict = "abandoned"
    elif entry.action == "undo":
        verdict = "corrected" if "typo" in entry.params else "undone"
    elif entry.action == "redo":
        verdict = "redone"
    elif entry.action == "edit":
        verdict = "edited"
    why = [", ".join(faces)] if faces else []
    return ResultText(title, caption(str(verdict)), why + _remarks(entry))


def _remarks(entry: Entry) -> list[str]:
    return [text for flag, text in _REMARKS if flag in entry.result.get("flags", ())]


@on_demand
def describe_healing(entry: Entry, title: str, unit: str) -> ResultText:
    """Says what was healed, which may be less than was asked for. Old entries lack the amount."""
    healed = entry.result.get("amount")
    if healed is None:
        return ResultText(title, "Healed", [])
    why = ["At full " + unit] if healed < entry.params["amount"] else []
    return ResultText(title, f"{healed} {unit}" if healed else "No change", why)


def describe_effects(effects: list[Effect], table: Table) -> list[str]:
    """Returns a line for each character that changed, such as "Ada: HP 4→0, STR 10→8"."""
    lines: list[str] = []
    last = None
    made = [effect[0] for effect in effects if effect[1] == "name" and None in effect[2:]]
    effects = [each for each in effects if each[0] not in made and f" {each[1]} " not in UNTOLD]
    effects = [each[:2] + [assumed(table, each[1], x) for x in each[2:]] for each in effects]
    effects = [each for each in effects if each[2] != each[3]]
    effects = [each for each in effects if [x for x in each[2:] if x or x is False]]  # Not 0→0.
    # Numbers first: they explain the Scars and conditions that follow from them.
    order = [(effect[0], type(effect[3]) is not int, at) for at, effect in enumerate(effects)]
    for subject, _, at in sorted(order):
        text = _tell_effect(effects[at][1], effects[at][2], effects[at][3])
        if subject == last:
            lines[-1] += ", " + text
        else:
            lines.append(text if subject == SHARED else name_of(table, subject) + ": " + text)
        last = subject
    return lines


def assumed(table: Table, field: str, value: Any) -> Any:
    """Returns the value, or for None, what the game assumes for that field, if anything."""
    if value is not None:
        return value
    game = load_game(read(table, SHARED, "game", ""))
    return "pc" if field == "side" else game.assumed.get(field) if game else None


def _tell_effect(field: str, before: Any, after: Any) -> str:
    label = caption(field)
    sample = before if after is None else after
    if isinstance(sample, list) and (before is None or isinstance(before, list)):
        gained, lost = list(after or ()), []
        for item in before or ():
            if item in gained:
                gained.remove(item)
            else:
                lost.append(item)
        word = caption if field == "conditions" else show
        parts = ["+" + word(item) for item in gained if not _renewed(item, lost)]
        parts += ["-" + word(item) for item in lost if not _renewed(item, gained)]
        if parts:
            return ("" if field == "conditions" else label + " ") + " ".join(parts)
    if isinstance(sample, (list, dict)):
        return label + " changed"
    if isinstance(sample, bool):
        # A sheet holds a flag only while it differs from its default.
        return label + " " + show(not before if after is None else after)
    blank = "0" if isinstance(sample, int) else "none"
    old = blank if before is None else show(before)
    return label + " " + old + "→" + (blank if after is None else show(after))


def _renewed(item: Any, others: list[Any]) -> bool:
    return isinstance(item, dict) and show(item) in [show(other) for other in others]


def show(value: Any) -> str:
    if isinstance(value, dict):
        return str(value.get("name", "…"))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value)
