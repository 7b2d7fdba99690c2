"""Logs an edit as one entry. It asks first about a value that a sync has changed too."""

from __future__ import annotations

from typing import TYPE_CHECKING

from handheld.ui.screen import CLOSE, TO_ANCHOR, Screen, go
from shared_rules.engine.editing import edit_changes
from shared_rules.engine.entry_text import assumed, show
from shared_rules.engine.play import GONE
from shared_rules.engine.result_text import caption
from shared_rules.errors import Refusal
from shared_rules.state.sheets import is_seated, name_of

if TYPE_CHECKING:
    from typing import Any

    from handheld.ui.context import AppContext
    from handheld.ui.screen import Route
    from shared_rules.engine.definitions import Game
    from shared_rules.state.sheets import Sheet


class SaveEdit(Screen):
    """Opens a question or the result. It is never drawn."""

    busy = "an edit is not saved yet"
    transient = True

    def __init__(self, context: AppContext, subject: str, was: Sheet, edited: Sheet) -> None:
        super().__init__(context)
        self._subject = subject
        self._was = was
        self._edited = edited
        self._asked: list[str] = []  # The fields that a question is about.
        self._synced: list[Any] = []  # The laptop's value, if it is about that.

    def enter(self) -> Route | None:
        context, subject, table = self.context, self._subject, self.context.table()
        game = context.game()
        if not game or (subject and not is_seated(table, subject)):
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
            entry = edit_changes(game, table, subject, values)
        except Refusal as refusal:
            return self._ask_to_change(str(refusal), self._refused(game, values))
        return go("result", TO_ANCHOR, item=context.record(entry))

    def _refused(self, game: Game, values: dict[str, Any]) -> list[str]:
        """Returns the first field that is refused by itself, or else all of them."""
        for name, value in values.items():
            try:
                edit_changes(game, self.context.table(), self._subject, {name: value})
            except Refusal:
                return [name]
        return list(values)

    def _ask_which(self, name: str, value: Any, synced: Any) -> Route:
        self._asked, self._synced = [name], [synced]
        text = caption(name) + " was changed on the laptop while you were editing."
        answers = ["Keep the laptop's" + self._shown(name, synced)]
        answers.append("Use mine" + self._shown(name, value))
        return go("question", title=self._title(), paragraphs=[text], answers=answers)

    def _ask_to_change(self, cause: str, names: list[str]) -> Route:
        self._asked, self._synced = names, []
        answers = ["Leave that out", "Change it"]
        return go("question", title=self._title(), paragraphs=[cause + "."], answers=answers)

    def receive(self, value: int) -> Route | None:
        """Takes the answer to either question. The first answer leaves the fields out."""
        if not value:
            for name in self._asked:
                self._was.pop(name, None)
                self._edited.pop(name, None)
        elif self._synced:
            self._was[self._asked[0]] = self._synced[0]
        else:
            return go("editor", 1, subject=self._subject, begun=(self._was, self._edited))
        return None

    def _shown(self, name: str, value: Any) -> str:
        value = assumed(self.context.table(), name, value)
        return "" if value is None or isinstance(value, (list, dict)) else ": " + show(value)

    def _title(self) -> str:
        return name_of(self.context.table(), self._subject) if self._subject else "Settings"


def _merged(old: Any, edited: Any, synced: Any) -> list[Any] | None:
    """Merges two edits of a list. Returns None if both changed one item, or it is not a list."""
    if not isinstance(edited or old, list):
        return None
    old, edited, synced = old or [], edited or [], synced or []
    if [item for item in old if item not in edited and item not in synced]:
        return None
    kept = [item for item in edited if item in synced or item not in old]
    return kept + [item for item in synced if item not in old + kept]


SCREEN = SaveEdit
