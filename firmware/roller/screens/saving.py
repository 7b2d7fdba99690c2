"""Logs an edit as one entry. It asks first about a value that a sync has changed too.

The editor has closed by now, as a small heap has no room for both it and the rules.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from roller.screens.base import CLOSE, TO_ANCHOR, Screen, go
from shared_rules.games.editing import edit_changes
from shared_rules.games.play import GONE
from shared_rules.games.story import caption
from shared_rules.games.telling import assumed, show
from shared_rules.refusal import Refusal
from shared_rules.table.sheets import is_seated, name_of

if TYPE_CHECKING:
    from typing import Any

    from roller.desk import Desk
    from roller.screens.base import Route
    from shared_rules.games.declare import Game
    from shared_rules.table.sheets import Sheet


class Saving(Screen):
    """It is never drawn: it leads on to a question or to the result."""

    busy = "an edit is not saved yet"
    passing = True

    def __init__(self, desk: Desk, subject: str, was: Sheet, edited: Sheet) -> None:
        super().__init__(desk)
        self._subject = subject
        self._was = was
        self._edited = edited

    def enter(self) -> Route | None:
        desk, subject, table = self.desk, self._subject, self.desk.table()
        if not desk.game or (subject and not is_seated(table, subject)):
            raise Refusal(GONE)
        values = {}
        for name in sorted(list(self._edited) + list(self._was)):
            old, value, synced = [x.get(name) for x in (self._was, self._edited, table[subject])]
            if value in (old, synced):
                continue
            if synced != old:
                merged = _merged(old, value, synced)
                if merged is None:
                    return self._ask_which(name, value, synced)
                value = merged or None
            values[name] = value
        if not values:
            return CLOSE
        try:
            entry = edit_changes(desk.game, table, subject, values)
        except Refusal as refusal:
            return self._ask_to_change(str(refusal), self._refused(desk.game, values))
        return go("result", desk.record(entry), False, 1, leave=TO_ANCHOR)

    def _refused(self, game: Game, values: dict[str, Any]) -> list[str]:
        """A field that is refused by itself, or else all of them."""
        for name, value in values.items():
            try:
                edit_changes(game, self.desk.table(), self._subject, {name: value})
            except Refusal:
                return [name]
        return list(values)

    def _leave_out(self, names: list[str]) -> Route:
        for name in names:
            self._was.pop(name, None)
            self._edited.pop(name, None)
        return CLOSE

    def _ask_which(self, name: str, value: Any, synced: Any) -> Route:
        def answered(mine: int) -> Route:
            self._was[name] = synced
            return self._leave_out([] if mine else [name])

        text = caption(name) + " was changed on the laptop while you were editing."
        answers = ["Keep the laptop's" + self._shown(name, synced)]
        answers.append("Use mine" + self._shown(name, value))
        return go("question", self._title(), [text], answers, answered)

    def _ask_to_change(self, cause: str, names: list[str]) -> Route:
        def answered(again: int) -> Route:
            if again:
                return go("editor", self._subject, (self._was, self._edited), leave=2)
            return self._leave_out(names)

        answers = ["Leave that out", "Change it"]
        return go("question", self._title(), [cause + "."], answers, answered)

    def _shown(self, name: str, value: Any) -> str:
        value = assumed(self.desk.table(), name, value)
        return "" if value is None or isinstance(value, (list, dict)) else ": " + show(value)

    def _title(self) -> str:
        return name_of(self.desk.table(), self._subject) if self._subject else "Settings"


def _merged(old: Any, edited: Any, synced: Any) -> list[Any] | None:
    """A list with what each side added and took. None if both changed one thing, or for no list."""
    if not isinstance(edited or old, list):
        return None
    old, edited, synced = old or [], edited or [], synced or []
    if [item for item in old if item not in edited and item not in synced]:
        return None
    kept = [item for item in edited if item in synced or item not in old]
    return kept + [item for item in synced if item not in old + kept]


SCREEN = Saving
