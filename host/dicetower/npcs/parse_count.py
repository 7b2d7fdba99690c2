"""Reads an order such as "3 x Thug"."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from dicetower.npcs.library import by_name
from dicetower.user_input import MAX_TEXT, fold, read_number, read_text
from shared_rules.engine.add_remove import COUNT

if TYPE_CHECKING:
    from collections.abc import Iterator

    from dicetower.npcs.library import Npc

_COUNT = r"(?P<count>[-−]?[0-9]+)"
# More than one may fit: in "3 Xenos" the x belongs to the name.
_SHAPES = (
    _COUNT + r" ?(?:[x×*] |[×*])(?P<name>.+)",
    _COUNT + r" ?(?P<name>.+)",
    _COUNT + r" ?x(?P<name>.+)",
    r"(?P<name>.+?)(?: x| ?[×*]) ?" + _COUNT,
    r"(?P<name>.+?)x" + _COUNT,
)
_PLURALS = (("", "s"), ("", "es"), ("y", "ies"), ("man", "men"), ("f", "ves"), ("fe", "ves"))


def read_order(order: str, npcs: list[Npc]) -> tuple[int, Npc]:
    """Returns the count and the NPC. An exact name wins over any other reading."""
    text = read_text(order, "who to add", MAX_TEXT + 10)
    shapes = (re.fullmatch(shape, text, re.IGNORECASE) for shape in _SHAPES)
    counted = [(found["count"], found["name"]) for found in shapes if found]
    known = {plural: npc for npc in npcs for plural in _plurals(fold(npc.name))}
    known |= {fold(npc.name): npc for npc in npcs}
    readings = [("1", text), *counted]
    usable = (reading for reading in readings if fold(reading[1]) in known)
    count, name = next(usable, (counted or readings)[0])
    npc = known.get(fold(name)) or by_name(npcs, name)
    return read_number(count, COUNT.options, "how many"), npc


def _plurals(name: str) -> Iterator[str]:
    """Yields the name with each word in turn made plural, as in "guard dogs" and "men at arms"."""
    words = name.split(" ")
    for at, word in enumerate(words):
        for one, many in _PLURALS:
            if word.endswith(one):
                yield " ".join([*words[:at], word.removesuffix(one) + many, *words[at + 1 :]])
