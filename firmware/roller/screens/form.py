"""Sets up an action from its declared parameters. `ok` rolls from any row."""

from __future__ import annotations

from typing import TYPE_CHECKING

from micropython import const

from roller.desk import who_param
from roller.draw.canvas import ROWS
from roller.keys import BACK, LEFT, OK, RIGHT
from roller.screens.base import CLOSE, Screen, go
from roller.screens.menu import Rows
from shared_rules.games.declare import CHARACTER, FLAG, KEPT, LATE, NUMBER, ONCE
from shared_rules.games.play import Play
from shared_rules.games.story import caption
from shared_rules.refusal import Refusal
from shared_rules.table.sheets import is_foe, name_of, seated

if TYPE_CHECKING:
    from typing import Any

    from roller.desk import Desk
    from roller.draw.canvas import Canvas
    from roller.screens.base import Route
    from shared_rules.games.declare import Action, Param
    from shared_rules.games.play import Params

_WIDE_RANGE = const(40)  # Beyond this, the cursor stops on a number twice: for tens, and for ones.
_MOST_VALUES = const(8)


def _is_wide(param: Param | None) -> bool:
    if param is None or param.kind != NUMBER:
        return False
    return bool(param.options[1] - param.options[0] > _WIDE_RANGE)


def _as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list) else [] if value is None else [value]


class Form(Screen):
    """Every parameter is held as a list of values, which is empty if it is left out.

    A row is (parameter, place in that list), or for a number (parameter, step).
    `given` is a roll that another seat hands on; with `real` too, it is restored exactly.
    """

    def __init__(
        self,
        desk: Desk,
        action: Action,
        subject: str,
        given: Params | None = None,
        real: bool | None = None,
    ) -> None:
        super().__init__(desk)
        habits = desk.shelf.ledger.habits
        habit = habits.last(subject, action.name)
        own = habit[3] if habit else {}
        habit = habits.last(subject) or habits.last()
        self._action = action
        self._subject = subject
        self._who = who_param(action)
        self._real = bool(habit and habit[2]) if real is None else real
        self._list = Rows()
        self._view = Rows()  # The same, but a wide number's two rows are drawn as one.
        self._params = [each for each in action.params if each.when != LATE]
        self._values: dict[str, list[Any]] = {"who": [subject] if subject else []}
        for param in self._params:
            if real is not None:
                blank = 0 if param.kind == NUMBER else None
                self._values[param.name] = _as_list((given or own).get(param.name, blank))
            elif param is not self._who:
                last = given if given and param.when == KEPT else own
                self._values[param.name] = self._first_values(param, last)

    def _first_values(self, param: Param, last: Params) -> list[Any]:
        kept = last and param.when != ONCE
        values = _as_list(last.get(param.name) if kept else param.start)
        if param.kind == NUMBER:
            return values or [0]
        if param.kind != CHARACTER:
            return values or list(param.options[:1] if param.required else ())
        able = [each for each in self._candidates(param) if self.desk.can_act(each)]
        values = [each for each in values if each in able]
        if values or not param.required:
            return values
        table = self.desk.table()
        side = is_foe(table.get(self._subject, {}))
        opponents = [each for each in self._candidates(param) if is_foe(table[each]) != side]
        return ([each for each in opponents if each in able] + opponents + able)[:1]

    def _candidates(self, param: Param) -> list[str]:
        if param.among:
            return self._values[param.among]
        table = self.desk.table()
        others = [each for each in self._params if each is not param and not each.among]
        taken = [value for each in others for value in self._values.get(each.name, ())]
        return [
            subject
            for subject in seated(table)
            if subject not in taken
            and param.allows(table[subject])
            and table[subject].get("in_scene", True)
        ]

    def refresh(self) -> None:
        rows: list[tuple[Any, str, str]] = []
        first = [each for each in self._params if each is not self._who]
        for param in first + ([self._who] if self._who and self._who.many else []):
            if param.kind == CHARACTER:
                allowed = self._candidates(param) + ([self._subject] if param is self._who else [])
                self._values[param.name] = [at for at in self._values[param.name] if at in allowed]
            rows += self._rows_of(param)
        if not self._list.rows:
            self._list.fill(rows)  # The cursor starts on the first of these.
        self._list.fill([((None, 0), "Dice", "Real" if self._real else "Auto")] + rows)

    def _rows_of(self, param: Param) -> list[tuple[Any, str, str]]:
        values = self._values[param.name]
        if param.kind == NUMBER:
            if not _is_wide(param):
                return [((param, 1), param.label, str(values[0]))]
            return [((param, step), param.label, str(values[0])) for step in (10, 1)]
        places = max(1, len(values))
        if param.many and values and places < _MOST_VALUES and self._options(param, places)[1:]:
            places += 1
        rows = []
        for place in range(1 if param is self._who else 0, places):
            label = "With" if param is self._who else "  and" if place else param.label
            value = values[place] if place < len(values) else None
            rows.append(((param, place), label, self._shown(param, value)))
        return rows

    def _shown(self, param: Param, value: Any) -> str:
        if param.kind == FLAG:
            return "Yes" if value else "No"
        if value is None:
            return "-"
        return name_of(self.desk.table(), value) if param.kind == CHARACTER else caption(value)

    def _options(self, param: Param, place: int) -> list[Any]:
        values = self._values[param.name]
        options: list[Any] = [True] if param.kind == FLAG else list(param.options)
        if param.kind == CHARACTER:
            others = values[:place] + values[place + 1 :]
            options = [each for each in self._candidates(param) if each not in others]
            fallen = [each for each in options if not self.desk.can_act(each)]
            options = [each for each in options if each not in fallen] + fallen
        return options if param.required and not place else [None] + options

    def press(self, key: str) -> Route | None:
        if key == BACK:
            return CLOSE
        if key == OK:
            params = self._chosen()
            play = Play(self._action, params)
            play.advance(self.desk.table())  # A refusal comes now, while the form is still open.
            # It closes, to free its code, and leaves the way to open it again as it is.
            again = go("form", self._action, self._subject, params, self._real, leave=1)
            return go("rolling", play, self._real, again, leave=1)
        if key in (LEFT, RIGHT):
            self._change(1 if key == RIGHT else -1)
            self.refresh()
        self._list.move(key)
        return None

    def _change(self, step: int) -> None:
        param, place = self._list.value()
        if param is None:
            self._real = not self._real
            return
        values = self._values[param.name]
        if param.kind == NUMBER:
            values[0] = max(param.options[0], min(param.options[1], values[0] + step * place))
            return
        options = self._options(param, place) or [None]
        value = values[place] if place < len(values) else None
        value = options[((options.index(value) if value in options else 0) + step) % len(options)]
        values = values[:place] + ([] if value is None else [value]) + values[place + 1 :]
        self._values[param.name] = values
        for other in self._params:
            if other.follows == param.name and value is not None:
                self._values[other.name] = []

    def _chosen(self) -> Params:
        params = {}
        for param in self._params:
            values = self._values[param.name]
            if values and (values != [0] or param.required):
                params[param.name] = list(values) if param.many else values[0]
            elif param.required:
                raise Refusal("there is no " + param.label.lower() + " to pick")
        return params

    def draw(self, canvas: Canvas) -> None:
        table = self.desk.table()
        names = ", ".join([name_of(table, each) for each in self._values["who"]])
        canvas.title((names + ": " if names else "") + self._action.label)
        here = self._list.value()
        rows: list[tuple[Any, str, str]] = []
        for key, label, value in self._list.rows:
            wide = _is_wide(key[0])
            if key == here:
                self._view.at = len(rows)
                rows.append((key, label + (f" ±{key[1]}" if wide else ""), "◀ " + value + " ▶"))
            elif not wide or (key[1] == 1 and key[0] is not here[0]):
                rows.append((key, label, value))
        self._view.rows = rows
        self._view.draw(canvas)
        if len(rows) < ROWS:
            canvas.hints("", "ok: enter the dice" if self._real else "ok: roll", "")


SCREEN = Form
