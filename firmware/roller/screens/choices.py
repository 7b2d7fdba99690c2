"""The values on a form: what they start as, and what the arrows change them to."""

from __future__ import annotations

from typing import TYPE_CHECKING

from micropython import const

from shared_rules.games.declare import (
    CALLED,
    CHARACTER,
    CHOICE,
    FLAG,
    ITEM,
    KEPT,
    LATE,
    NUMBER,
    OWN,
)
from shared_rules.games.story import caption
from shared_rules.table.sheets import SHARED, is_foe, name_of, present, read

if TYPE_CHECKING:
    from typing import Any

    from roller.desk import Desk
    from shared_rules.games.declare import Action, Param
    from shared_rules.games.play import Params

TO_TYPE = ""  # In place of a text that has yet to be typed.
_MOST_VALUES = const(8)


def _as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list) else [] if value is None else [value]


class Choices:
    """Every parameter is held as a list of values, which is empty if it is left out.

    A row is (parameter, place in that list), or for a number (parameter, step). A step of 0 goes
    through its named or recent values.
    """

    def __init__(self, desk: Desk, action: Action, subject: str, given: Params) -> None:
        self._desk = desk
        self._action = action
        self._subject = subject
        others = "side" if desk.guard and desk.guard.solo else ""  # It would end their turns.
        self.params = [each for each in action.params if each.when != LATE and each.name != others]
        self.values: dict[str, list[Any]] = {}
        habits = desk.shelf.ledger.habits
        own = habits.last(subject, action.name)
        for param in self.params:
            if param.name in given:
                values = _as_list(given[param.name])
            elif param.when == CALLED:
                values = [True] if desk.series else []
            elif param.name == "who" and (subject or not param.required):
                values = [subject] if subject else []
            else:
                # A target carries over from one kind of action to another.
                last = habits.last(subject, having="target") if param.name == "target" else own
                kept = own and param.when in (KEPT, OWN)
                wanted = param.required or bool(subject and param.start)
                if last and (kept or (param.name == "target" and wanted)):
                    values = _as_list(last[3].get(param.name))
                else:
                    values = _as_list(param.start)
                values = self._usable(param, values, wanted)
            self.values[param.name] = values or ([0] if param.kind == NUMBER else [])
        # What has been carried over is brought up the form, where it is seen before it is played.
        first = 2 + int("who" in self.values)
        rest = self.params[first:]
        unusual = [each for each in rest if self.values[each.name] not in ([], [0], [each.start])]
        self._shown = self.params[:first] + unusual + [each for each in rest if each not in unusual]

    def _usable(self, param: Param, values: list[Any], wanted: bool) -> list[Any]:
        if param.kind == NUMBER:
            if param.follows:
                fight = bool(read(self._desk.table(), SHARED, "round"))
                return (
                    [] if param.gives_way(self.chosen(), fight) else values or _as_list(param.start)
                )
            return values or ([max(0, param.options[0])] if param.required else [])
        if not (values or wanted):
            return []
        options = self._offered(param)
        if param.kind == CHARACTER:
            able = [each for each in values if each in options and self._desk.can_act(each)]
            if param.name == "target":  # Turning on one's own side is never the usual thing.
                table = self._desk.table()
                side = is_foe(table.get(self._subject, {}))
                able = [each for each in able if is_foe(table[each]) != side]
            values = [each for each in values[: _MOST_VALUES if param.many else 1] if each in able]
        elif param.kind == ITEM:
            values = [each for each in values if each in options]
        needed = param.required or (wanted and param.kind == CHARACTER)
        return values or (options[:1] if needed else [])

    def chosen(self) -> Params:
        params = {}
        for param in self.params:
            values = self.values.get(param.name)
            if values and TO_TYPE not in values and (values != [0] or param.required):
                params[param.name] = list(values) if param.many else values[0]
        return params

    def _offered(self, param: Param) -> list[Any]:
        """Nobody is made to join in or to pay by someone who does not play them."""
        guard, offered = self._desk.guard, self._possible(param)
        return guard.only(offered) if guard and param.name in ("who", "payer") else offered

    def _possible(self, param: Param) -> list[Any]:
        if param.kind in (FLAG, CHOICE):
            return list(param.options) or [True]
        table = self._desk.table()
        if param.among:
            return list(self.values.get(param.among, ()))
        offered: list[Any] = param.offers(table, self.chosen()) if param.offers else []
        if param.kind == ITEM or (param.kind == CHARACTER and param.offers):
            return offered
        if param.kind != CHARACTER:
            typed = [each for each in self.values.get(param.name, ()) if each]
            return offered + [each for each in typed if each not in offered] + [TO_TYPE]
        others = [each for each in self.params if each is not param and not each.among]
        taken = [value for each in others for value in self.values.get(each.name, ())]
        # Opponents first, or for those who join in, friends; and the fallen last.
        side = is_foe(table.get(self._subject, {})) != (param.name in ("who", "ally"))
        found = [each for each in present(table) if each not in taken and param.allows(table[each])]
        ranks: list[list[str]] = [[], [], [], []]
        for each in found:
            ranks[2 * (not self._desk.can_act(each)) + (is_foe(table[each]) == side)].append(each)
        return ranks[0] + ranks[1] + ranks[2] + ranks[3]

    def _options(self, param: Param, place: int) -> list[Any]:
        values = self.values[param.name]
        options = self._offered(param)
        if param.kind in (CHARACTER, ITEM):
            options = [each for each in options if each not in values[:place] + values[place + 1 :]]
        return options if param.required and not place else [None] + options

    def _marks(self, param: Param) -> list[int]:
        targets = self._desk.shelf.ledger.habits.targets
        recent = targets.get(self._action.name, []) if param.name == "needs" else []
        named = [number for _, number in param.marks]
        return named + [number for number in recent if number not in named]

    def rows(self) -> list[tuple[Any, str, str]]:
        """It first drops whoever can no longer be picked."""
        table = self._desk.table()
        rows: list[tuple[Any, str, str]] = []
        params = list(self._shown)
        joining = bool(self._subject and params and params[0].name == "who")
        if params and params[0].name == "who" and (joining or not params[0].required):
            who = params.pop(0)
            if who.many and joining:
                params.insert(1, who)
        for param in params:
            values = self.values[param.name]
            if param.kind == NUMBER:
                rows += self._number_rows(param, values[0])
                continue
            first = int(joining and param.name == "who")
            offered = None
            if param.kind in (CHARACTER, ITEM) and (values[first:] or param.required):
                offered = self._offered(param)
                values[first:] = [each for each in values[first:] if each in offered]
                if param.required and not values:
                    values += offered[:1]
            places = max(1, len(values))
            if param.many and values and places < _MOST_VALUES:
                places += self._has_more(param, offered or self._offered(param))
            for place in range(first, places):
                value = values[place] if place < len(values) else None
                if param.kind == FLAG:
                    shown = "Yes" if value else "No"
                elif not value:
                    shown = "-" if value is None else "Type…"
                elif param.kind == CHARACTER:
                    shown = name_of(table, value)
                else:
                    shown = caption(value) if param.kind == CHOICE else value
                label = "With" if first else "  and" if place else param.label
                rows.append(((param, place), label, shown))
        return rows

    def _has_more(self, param: Param, offered: list[Any]) -> bool:
        for each in offered:
            if param.kind not in (CHARACTER, ITEM) or each not in self.values[param.name]:
                return True
        return False

    def _number_rows(self, param: Param, value: int) -> list[tuple[Any, str, str]]:
        low, high = param.options
        start = param.start or 0
        steps = [1, 10] if high > 999 else [1]
        if start >= 20 or low < -99:
            steps = [100, 10, 1] if start >= 200 else [10, 1]
        if high > 99 and [mark for mark in self._marks(param) if mark != value]:
            steps.insert(0, 0)
        names = [caption(name) + " " for name, number in param.marks if number == value]
        shown = "-" if value < low else "".join(names) + str(value)
        return [((param, step), param.label, shown) for step in steps]

    def change(self, param: Param, place: int, step: int) -> None:
        values = self.values[param.name]
        if param.kind == NUMBER and place:
            low, high = param.options
            value = min(high, values[0] + step * place)
            if values[0] < low and step > 0:
                value = param.start or low
            self.put(param, 0, value if value >= low else low if param.required else min(low, 0))
            return
        if param.kind == NUMBER:
            options: list[Any] = self._marks(param)
        else:
            options = self._options(param, place) or [None]
        value = values[place] if place < len(values) else None
        at = options.index(value) + step if value in options else min(0, step)
        self.put(param, place, options[at % len(options)])

    def put(self, param: Param, place: int, value: Any) -> None:
        self.values[param.name][place : place + 1] = _as_list(value)
        for other in self.params:
            if other.follows == param.name and value:
                self.values[other.name] = [0] if other.kind == NUMBER else []
