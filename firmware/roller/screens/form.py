"""Sets up an action from its declared parameters. `ok` plays it from any row."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roller.draw.canvas import ROWS
from roller.keys import BACK, LEFT, OK, RIGHT
from roller.screens.base import CLOSE, Screen, go
from roller.screens.choices import TO_TYPE, Choices
from roller.screens.menu import Rows, with_arrows
from shared_rules.games.declare import NOTATION, NUMBER
from shared_rules.games.play import GONE, Play
from shared_rules.refusal import Refusal
from shared_rules.table.sheets import is_seated, names_of

if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from roller.desk import Desk
    from roller.draw.canvas import Canvas
    from roller.screens.base import Route
    from shared_rules.games.declare import Param
    from shared_rules.games.play import Params


class Form(Screen):
    """`given` has the parameters that are settled, with None for one that is left out.

    `real` is passed when it has been set up before. With `at_once`, it plays without showing.
    """

    def __init__(
        self,
        desk: Desk,
        name: str,
        subject: str,
        given: Params | None = None,
        real: bool | None = None,
        at_once: bool = False,
    ) -> None:
        super().__init__(desk)
        action = desk.action(name)
        if action is None:
            raise Refusal("this firmware cannot play " + name)
        who = (given or {}).get("who") or subject
        self._subject = subject = who[0] if isinstance(who, list) else who
        self._action = action
        self._choices = Choices(desk, action, subject, given or {})
        self._real = desk.shelf.ledger.habits.real(subject) if real is None else real
        self._fresh, self._at_once = real is None, at_once
        self._list = Rows()
        self._view = Rows()  # The same, but a number's several rows are drawn as one.
        self._heading = ""
        self._playable: bool | None = None  # None until it has been tried.
        self._chance: str | None = None
        self._working: Iterator[str] | None = None

    def enter(self) -> Route | None:
        self.refresh()
        fresh, at_once = self._fresh, self._at_once
        self._fresh = self._at_once = False
        if at_once:
            return self._play()
        param = self._list.value()[0] if fresh and self._list.rows else None
        values = self._choices.values[param.name] if param else ()
        if param and values and param.columns:
            return go("grid", self._title(), param, values[0], self._picked)
        return self._typing() if fresh else None

    def _picked(self, value: Any) -> None:
        param = self._list.value()[0]
        if [value] != self._choices.values[param.name]:
            self._choices.put(param, 0, value)
        self._list.at += 1

    def refresh(self) -> None:
        if self._subject and not is_seated(self.desk.table(), self._subject):
            self.passing = True
            raise Refusal(GONE)
        rows = self._choices.rows()
        if not self._list.rows:
            self._list.fill(rows)  # The cursor starts on the first of these.
        if self._action.dice:
            rows = [((None, 0), "Dice", "Real" if self._real else "Auto")] + rows
        self._list.fill(rows)
        self._chance, self._working, self._playable = None, None, None
        self._heading = self._title()

    def ponder(self) -> bool:
        if self._playable is None:
            self._playable = False
            try:
                self._playable = bool(self._begin())
            except Refusal:
                pass  # It is told when ok is pressed.
        if self._chance is None and self._action.odds:
            from roller.screens.chance import chances

            self._chance = ""
            self._working = chances(self._action, self.desk.table(), self._choices.chosen())
        for line in self._working or ():
            self._chance, self.changed = line, bool(line)
            return True
        self._working = None
        return False

    def press(self, key: str) -> Route | None:
        if key == BACK:
            return CLOSE
        if key == OK:
            return self._typing() or self._play()
        if key in (LEFT, RIGHT) and self._list.rows:
            param, place = self._list.value()
            if param is None:
                self._real = not self._real
            else:
                self._choices.change(param, place, 1 if key == RIGHT else -1)
            self.refresh()
        self._list.move(key)
        return None

    def take_dice(self) -> bool:
        """Dice have dropped through the beam. Says whether `ok` now leads to entering them."""
        self._real = self._real or bool(self._action.dice)
        self.refresh()
        return bool(self._action.dice)

    def _typing(self) -> Route | None:
        """The keyboard, if there is a text to be typed."""
        for param in self._choices.params:
            values = self._choices.values[param.name]
            if values and values[-1] == TO_TYPE:
                return self._keyboard(param, len(values) - 1)
        return None

    def _keyboard(self, param: Param, place: int) -> Route:
        desk, again = self.desk, self._action.name == "roll"

        def typed(text: str) -> None:
            self._choices.put(param, place, text or (TO_TYPE if param.required else None))
            if again:
                desk.typed = text

        return go(
            "keyboard", param.label, desk.typed if again else "", param.kind == NOTATION, typed
        )

    def _begin(self) -> Play:
        """A refusal comes now, while the form is still open."""
        play = Play(self._action, self._choices.chosen())
        if not self._playable:
            for param in self._choices.params:
                if param.required and param.name not in play.params:
                    raise Refusal("there is no " + param.label.lower() + " to pick")
            play.advance(self.desk.table())
        return play

    def _play(self) -> Route:
        play = self._begin()
        params = play.params
        if self._action.name in ("create", "add-foe", "save-roll"):
            from roller.store.room import require_room_for

            whole = self.desk.shelf.ledger.table
            require_room_for(whole, self._subject or None, params.get("count", 1))
        if self._action.name == "roll":
            self.desk.typed_real = self._real
        # It closes, to free its code, and leaves the way to open it again as it is.
        given = {param.name: params.get(param.name) for param in self._choices.params}
        again = go("form", self._action.name, self._subject, given, self._real, leave=1)
        return go("rolling", play, self._real, again, leave=1)

    def _title(self) -> str:
        table, group = self.desk.table(), self._action.group
        names = names_of(table, self._choices.values.get("who", []))
        names = group(table, self._choices.chosen()) if group else names
        return f"{names}: {self._action.label}" if names else self._action.label

    def draw(self, canvas: Canvas) -> None:
        canvas.title(self._heading, self.place_in_series(self._subject))
        here = self._list.value()
        rows: list[tuple[Any, str, str]] = []
        for key, label, value in self._list.rows:
            several = key[0] and key[0].kind == NUMBER and key[1] != 1
            if key == here:
                self._view.at = len(rows)
                step = "" if not several else f" ±{key[1]}" if key[1] else ": pick"
                rows.append(with_arrows((key, label + step, value)))
            elif not (several or (key[0] is here[0] and key[0].kind == NUMBER)):
                rows.append((key, label, value))
        self._view.rows = rows
        odds = self._action.odds
        self._view.draw(canvas, 0, ROWS - 1 if odds else ROWS)
        if odds:
            canvas.hints("", self._chance or "", "")
        elif len(rows) < ROWS:
            verb = "enter the dice" if self._real else "roll"
            canvas.hints("", "ok: " + (verb if self._action.dice else "do it"), "")


SCREEN = Form
