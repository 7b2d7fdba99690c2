"""The few fields that say how to count a die, as they stood when it was thrown."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from shared_rules.dice.die import FUDGE
from shared_rules.dice.notation import MAX_SIDES
from shared_rules.games.critical.dice import FACES, die_of
from shared_rules.state.entry import DEVICE_LENGTH
from shared_rules.state.sheets import SHARED

if TYPE_CHECKING:
    from dicetower.stats.fairness.bins import Faces
    from shared_rules.state.changes import Effect
    from shared_rules.state.entry import Entry

_OWN_DICE = {f"c{sides}": sides for sides in FACES}
FIELDS = ("side", "hidden", "initiative_roll", *(f"d{sides}_faces" for sides in FACES))


class PastFields:
    def __init__(self) -> None:
        # By subject and field: the position and the device of each change, and the new value.
        self._changes: dict[tuple[str, str], list[tuple[int, str, Any]]] = {}
        self._faces: dict[tuple[int, str], Faces | None] = {}

    def note(self, position: int, entry: Entry, effects: list[Effect]) -> None:
        """A sheet that is emptied keeps what it had, for dice that arrive later."""
        gone = {effect[0] for effect in effects if effect[1] == "name" and effect[3] is None}
        for subject, field, _, after in effects:
            if field in FIELDS and subject not in gone:
                change = position, entry.id[:DEVICE_LENGTH], after
                self._changes.setdefault((subject, field), []).append(change)

    def read(self, entry: Entry, subject: str, field: str) -> Any:
        """As the entry's author had it, who may have been apart from the laptop."""
        for position, device, value in reversed(self._changes.get((subject, field), ())):
            if position <= entry.seen or entry.id.startswith(device):
                return value
        return None

    def faces(self, entry: Entry, kind: int | str) -> Faces | None:
        """None for a die that this version does not know, or that can fall only one way."""
        if isinstance(kind, int):
            return range(1, kind + 1) if 1 < kind <= MAX_SIDES else None
        if kind not in _OWN_DICE:
            return (-1, 0, 1) if kind == FUDGE else None
        sides = _OWN_DICE[kind]
        key = sides, str(self.read(entry, SHARED, f"d{sides}_faces") or FACES[sides])
        if key not in self._faces:
            self._faces[key] = _critical_faces(*key)
        return self._faces[key]


def _critical_faces(sides: int, words: str) -> Faces | None:
    try:
        faces = die_of({SHARED: {f"d{sides}_faces": words}}, sides).faces or range(1, sides + 1)
    except ValueError:
        return None
    return faces if len(faces) == sides and len(set(faces)) > 1 else None
