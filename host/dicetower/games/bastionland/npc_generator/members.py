"""Makes up one member of the cast.

Each line has a random source of its own, made from the seed, so one can be rolled again while the
others stay as they are, and nothing has to be stored.
"""

from __future__ import annotations

import os
import re
from functools import partial
from hashlib import sha256
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from dicetower.games.bastionland.npc_generator.kinds import KINDS, read_kind, roll_statistics
from dicetower.games.bastionland.npc_generator.tables import RowPicker
from dicetower.npcs.reset import fresh
from dicetower.npcs.summary import summarise
from dicetower.user_input import fold, read_keys, read_number, read_text
from shared_rules.dice.random_source import FairSource
from shared_rules.errors import Refusal
from shared_rules.games.bastionland.game import GONE, has
from shared_rules.state.sheets import seated

if TYPE_CHECKING:
    from collections.abc import Callable

    from dicetower.campaign.campaign import Campaign
    from shared_rules.state.sheets import Table

GAME = "bastionland"
MAX_REROLLS = 999
_TRIES = 50  # At a name that shares no word with anyone's, before one that merely differs will do.
_T = TypeVar("_T")


class Line(NamedTuple):
    part: str
    label: str
    text: str


class Member(NamedTuple):
    kind: str
    seed: str
    name: str
    lines: list[Line]
    values: dict[str, Any]
    notes: str

    def as_json(self) -> dict[str, Any]:
        return self._asdict() | {"lines": [line._asdict() for line in self.lines]}


def require_bastionland(campaign: Campaign) -> None:
    if campaign.game != GAME:
        raise Refusal(f"the cast is Electric Bastionland's, and {campaign.name} is another game")


def make_up(
    kind: str | None, seed: str | None, table: Table, rerolls: dict[str, int] | None = None
) -> Member:
    """Makes up an NPC, of any kind and from a new seed unless given. `rerolls` counts by part.

    A seed's name does not depend on the table, so it stays once the member has joined that. A new
    seed is one whose name ends in a word that is nobody else's, as the table will call it by that.
    """
    if seed is not None:
        return _member(kind, read_text(seed, "seed"), table, rerolls)
    names = [fold(table[each]["name"]) for each in seated(table)]
    words = {word for name in names for word in re.findall(r"\w+", name)}
    source, tries = FairSource(os.urandom(32)), 0
    while True:
        seed, tries = source.tag(6), tries + 1
        name = fold(_generator_for(kind, seed, rerolls).text("name"))
        if name not in names and (name.split()[-1] not in words or tries > _TRIES):
            return _member(kind, seed, table, rerolls)


def _generator_for(kind: str | None, seed: str, rerolls: dict[str, int] | None) -> _Generator:
    any_kind = RowPicker("common", FairSource(seed.encode())).pick(list(KINDS))
    kind = any_kind if kind is None else read_kind(kind)
    parts = ["name", *_labels(kind), "tie", "statistics"]
    return _Generator(kind, seed, read_keys(rerolls or {}, parts, "rerolls"))


def _labels(kind: str) -> dict[str, str]:
    return {label.lower().replace(" ", "_"): label for label in KINDS[kind].parts}


def _member(kind: str | None, seed: str, table: Table, rerolls: dict[str, int] | None) -> Member:
    generator = _generator_for(kind, seed, rerolls)
    kind, name = generator.kind, generator.text("name")
    story = [Line(part, label, generator.text(part)) for part, label in _labels(kind).items()]
    if people := _other_people(table, name):
        story.append(Line("tie", "Tie", generator.roll("tie", partial(generator.tie, people))))
    values = fresh(GAME, generator.roll("statistics", generator.statistics) | {"name": name})
    statistics = Line("statistics", "Statistics", summarise(GAME, values))
    notes = "\n".join([KINDS[kind].label, *(f"{line.label}: {line.text}" for line in story)])
    return Member(kind, seed, name, [Line("name", "Name", name), *story, statistics], values, notes)


def _other_people(table: Table, name: str) -> list[str]:
    """Returns the names of the other living people, to whom the NPC can have a tie."""
    return [
        sheet["name"]
        for sheet in (table[each] for each in seated(table))
        if sheet.get("kind", "person") == "person"
        and not has(sheet, GONE)
        and sheet["name"] != name
    ]


class _Generator:
    def __init__(self, kind: str, seed: str, rerolls: dict[str, Any]) -> None:
        self.kind = kind
        self._seed = seed
        self._rerolls = rerolls

    def roll(self, part: str, make: Callable[[FairSource], _T]) -> _T:
        """Rolls one part, and then its rerolls. A reroll never gives what it replaces."""
        count = read_number(self._rerolls.get(part, 0), (0, MAX_REROLLS), f"rerolls, {part}")
        source = FairSource(f"{self._seed}/{self.kind}/{part}".encode())
        result = make(source)
        for _ in range(count):
            last = result
            while result == last:
                result = make(source)
        return result

    def text(self, part: str) -> str:
        return self.roll(part, lambda source: RowPicker(self.kind, source).draw(part))

    def tie(self, people: list[str], source: FairSource) -> str:
        # By rank and not by place, so that a newcomer seldom changes a tie that is on show.
        salt = source.tag(8)
        someone = min(people, key=lambda name: sha256((salt + name).encode()).digest())
        return RowPicker(self.kind, source, someone).draw("tie")

    def statistics(self, source: FairSource) -> dict[str, Any]:
        return roll_statistics(KINDS[self.kind], RowPicker(self.kind, source))
