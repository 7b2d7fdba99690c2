"""Sets up an action from its declared parameters. `ok` rolls from any row."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roller.desk import who_param
from roller.draw.canvas import ROWS
from roller.keys import BACK, LEFT, OK, RIGHT
from roller.screens.base import CLOSE, Screen, go
from roller.screens.menu import Rows
from shared_rules.games.declare import CHARACTER, FLAG, KEPT, LATE, NUMBER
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

_WIDE_RANGE = 40  # Beyond this, a number gets a row for tens as well.
_MOST_VALUES = 8


class Form(Screen):
    """Every parameter is held as a list of values, which is empty if it is left out.

    A row is (parameter, place in that list), or for a number (parameter, step).
    """

    def __init__(
        self, desk: Desk, action: Action, subject: str, given: Params | None = None
    ) -> None:
        super().__init__(desk)
        habits = desk.shelf.ledger.habits
        last = given or habits.choices(subject, action.name)
        self._action = action
        self._subject = subject
        self._who = who_param(action)
        self._real = habits.real_dice(subject)
        self._list = Rows()
        self._params = [each for each in action.params if each.when != LATE]
        self._values: dict[str, list[Any]] = {"who": [subject] if subject else []}
        for param in self._params:
            if param is not self._who:
                self._values[param.name] = self._first_values(param, last)

    def _first_values(self, param: Param, last: Params) -> list[Any]:
        value = last.get(param.name) if last and param.when == KEPT else param.start
        values = value if isinstance(value, list) else [] if value is None else [value]
        if param.kind == NUMBER:
            return values or [param.start or max(0, param.options[0])]
        if param.kind != CHARACTER:
            return values or list(param.options[:1] if param.required or param.start else ())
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
        self._list.fill(rows + [((None, 0), "Dice", "Real" if self._real else "Auto")])

    def _rows_of(self, param: Param) -> list[tuple[Any, str, str]]:
        values = self._values[param.name]
        if param.kind == NUMBER:
            if param.options[1] - param.options[0] <= _WIDE_RANGE:
                return [((param, 1), param.label, str(values[0]))]
            return [((param, 10), param.label, str(values[0])), ((param, 1), "  by ones", "")]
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
        options = [True] if param.kind == FLAG else list(param.options)
        if param.kind == CHARACTER:
            others = values[:place] + values[place + 1 :]
            options = [each for each in self._candidates(param) if each not in others]
        return options if param.required and not place else [None] + options

    def press(self, key: str) -> Route | None:
        if key == BACK:
            return CLOSE
        if key == OK:
            return go("rolling", Play(self._action, self._chosen()), self._real)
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

    def _chosen(self) -> Params:
        params = {}
        for param in self._params:
            values = self._values[param.name]
            if values and (values != [0] or param.required):
                params[param.name] = list(values) if param.many else values[0]
            elif param.required:
                raise Refusal("There is no " + param.label.lower() + " to pick")
        return params

    def draw(self, canvas: Canvas) -> None:
        table = self.desk.table()
        names = ", ".join([name_of(table, each) for each in self._values["who"]])
        label = self._action.label
        canvas.title(names or label, label if names else "")
        rows, at = self._list.rows, self._list.at
        plain = rows[at]
        param, place = plain[0]
        value = str(self._values[param.name][0]) if param and param.kind == NUMBER else plain[2]
        label = plain[1] + (" ±10" if param and param.kind == NUMBER and place == 10 else "")
        rows[at] = (plain[0], label, "◀ " + value + " ▶")
        self._list.draw(canvas)
        rows[at] = plain
        if len(rows) < ROWS:
            canvas.hints("", "ok: enter the dice" if self._real else "ok: roll", "")


SCREEN = Form
