"""What each character chose last time, so that it can be offered again."""

from __future__ import annotations

from typing import TYPE_CHECKING

from micropython import const

from shared_rules.dice.die import SOURCE_MASK
from shared_rules.protocol.packing import pack, unpack

if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from shared_rules.state.entry import Entry

_MOST = const(28)
_LONGEST = const(110)  # All the rows go into one record of a checkpoint.
_MOST_TARGETS = const(5)


class LastChoices:
    """Keeps recent plays, newest first, each as a packed [actor, action, real dice, parameters].

    Real dice is None for an action that had none. `targets` has the numbers that each action has
    lately had to reach.
    """

    def __init__(self) -> None:
        self.rows: list[bytes] = []
        self.targets: dict[str, list[int]] = {}

    def note(self, entry: Entry, chosen: bool | None = None) -> None:
        """Remembers a play.

        `chosen` is whether real dice were picked, if it turned out to need none.
        """
        passing = ("roll", "undo", "redo", "edit", "import", "end-turn", "mark-die")
        if entry.action in passing or entry.abandoned():
            return
        sources = [thrown[2] & SOURCE_MASK for thrown in entry.dice]
        real = any(sources[:2]) if sources else chosen
        row = pack([entry.actor, entry.action, real, entry.params])
        if len(row) <= _LONGEST:
            key = row[:1] + pack(entry.actor) + pack(entry.action)
            if real is None:  # The row that says how its dice were last thrown has to stay.
                key += pack(None)
            others = [other for other in self.rows if not other.startswith(key)]
            self.rows = [row] + others[: _MOST - 1]
        if "needs" in entry.params:
            needs = entry.params["needs"]
            earlier = [each for each in self.targets.get(entry.action, ()) if each != needs]
            self.targets[entry.action] = [needs] + earlier[: _MOST_TARGETS - 1]

    def recent(self, actor: str | None, word: str) -> Iterator[tuple[str, str, dict[str, Any]]]:
        """Yields the actor, action and parameters of plays that contain a word, for FormDefaults.
        """
        start, wanted = b"" if actor is None else pack(actor), pack(word)
        for row in self.rows:
            if wanted in row and row.startswith(start, 1):
                who, action, _, params = unpack(row)
                yield who, action, params

    def real(self, actor: str) -> bool:
        """Returns whether the actor's last dice were real, or with none, whether anyone's were."""
        habit = self.last(actor, having="dice") or self.last(having="dice")
        return bool(habit and habit[2])

    def last(self, *key: str, having: str = "") -> list[Any] | None:
        """Returns the newest row, of one actor if given, and if asked one that had dice."""
        start = b"".join([pack(part) for part in key])
        for row in self.rows:
            if row.startswith(start, 1):
                found: list[Any] = unpack(row)
                if not having or (found[2] is not None if having == "dice" else having in found[3]):
                    return found
        return None
