"""The six kinds: the lines that describe each, and how its statistics are rolled."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from dicetower.user_input import fold, read_choice

if TYPE_CHECKING:
    from dicetower.games.bastionland.npc_generator.tables import RowPicker


class Kind(NamedTuple):
    """One kind of NPC. A score is (dice, sides, plus), and is 10 if it is left out."""

    label: str
    parts: tuple[str, ...]  # Each is the label of a line, and in lower case the name of its table.
    scores: dict[str, tuple[int, int, int]]
    sheet_kind: str = "person"


_USUAL = (3, 6, 0)
KINDS = {
    "person": Kind(
        "Person",
        ("Trade", "Gimmick", "Relies on", "In the way", "Knows"),
        {"hp": (1, 6, 0), "str": _USUAL, "dex": _USUAL, "cha": _USUAL},
    ),
    "crowd": Kind(
        "Crowd",
        ("Made of", "Glimpses", "Heading", "In the way", "Turns if"),
        {"hp": (2, 4, 0), "str": (1, 6, 7), "cha": (1, 6, 3)},
        "detachment",
    ),
    "mockery": Kind(
        "Mockery",
        ("Form", "Talent", "Teaches by", "Plays at", "Theatre", "Company"),
        {"hp": (1, 6, 1), "str": (2, 4, 0), "dex": _USUAL, "cha": (2, 6, 6)},
    ),
    "machine": Kind(
        "Machine",
        ("Form", "Speaks", "Experiment", "Lesson", "Logic", "Creation"),
        {"hp": (2, 6, 6), "armor": (1, 2, 1)},
        "structure",
    ),
    "alien": Kind(
        "Alien",
        ("Form", "Advance", "Speaks", "Brings", "Seeks", "Desire", "Found"),
        {
            "hp": (2, 4, 0),
            "str": (2, 8, 1),
            "dex": (2, 8, 1),
            "cha": (2, 4, 1),
            "armor": (1, 3, -1),
        },
    ),
    "monstrosity": Kind(
        "Monstrosity",
        ("Origin", "Form", "Blight", "Drawn by", "Must die", "Rumour", "Hunter", "Follower"),
        {"hp": (2, 6, 6), "str": (1, 6, 13), "dex": _USUAL, "cha": (1, 6, 1), "armor": (1, 3, -1)},
    ),
}
_PLURALS = {
    "people": "person",
    "crowds": "crowd",
    "mockeries": "mockery",
    "machines": "machine",
    "aliens": "alien",
    "monstrosities": "monstrosity",
}


def read_kind(word: str) -> str:
    return _PLURALS.get(fold(word)) or read_choice(word, KINDS, "kind")


def roll_statistics(kind: Kind, picker: RowPicker) -> dict[str, Any]:
    """Rolls an NPC's party-file values. A row of weapons is `name | die`, and then any traits."""
    values: dict[str, Any] = {"kind": kind.sheet_kind}
    for score, (dice, sides, plus) in kind.scores.items():
        values[score] = picker.roll(dice, sides) + plus
    name, _, rest = picker.draw("weapon").partition(" | ")
    if rest:
        damage, *traits = rest.split()
        values["weapons"] = [{"name": name, "damage": damage} | dict.fromkeys(traits, True)]
    return values
