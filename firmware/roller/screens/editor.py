"""Edits any sheet from its game's fields. Leaving it logs the changes as one entry."""

from __future__ import annotations

from typing import TYPE_CHECKING

from micropython import const

from roller.keys import BACK, LEFT, OK, RIGHT
from roller.screens.base import CLOSE, go
from roller.screens.menu import Menu, with_arrows
from roller.screens.outline import Level
from shared_rules.games.declare import CHOICE, FLAG, NOTATION, NUMBER, TEXT, load
from shared_rules.games.fields import MAP, NAME, RECORD, Field
from shared_rules.games.story import caption
from shared_rules.packing import pack, unpack
from shared_rules.table.sheets import is_seated, name_of

if TYPE_CHECKING:
    from typing import Any

    from roller.desk import Desk
    from roller.draw.canvas import Canvas
    from roller.screens.base import Route
    from shared_rules.table.sheets import Sheet

_ADD = const(-1)
_REMOVE = const(-2)


class Editor(Menu):
    """`begun` takes up an edit that could not be saved: the sheet as it was, and as edited."""

    def __init__(self, desk: Desk, subject: str, begun: tuple[Sheet, Sheet] | None = None) -> None:
        super().__init__(desk, "")
        desk.shelf.ledger.require_room()
        table, sheet = desk.table(), load(desk.game_name + ".sheet")
        whole = Field("", RECORD, sheet.FIELDS if subject else sheet.SHARED_FIELDS + (NAME,))
        self._subject = subject
        self._was = begun[0] if begun else dict(table[subject])
        self._sheet: Sheet = begun[1] if begun else unpack(pack(self._was))
        title = name_of(table, subject) if subject else "Settings"
        self._level = Level(title, whole, self._sheet, table)
        self._above: list[tuple[Level, Any, Field]] = []
        self._parts: dict[Any, Field] = {}
        self._run = 0  # How often the same arrow has been pressed, less than 0 for left.

    def _follow(self, today: Sheet) -> None:
        """Brings the unedited fields up to date, and keeps the edited ones to their maximum."""
        was, sheet = self._was, self._sheet
        for name in list(was) + list(today):
            if sheet.get(name) == was.get(name) != today.get(name):
                was[name], sheet[name] = today.get(name), unpack(pack(today.get(name)))
                if name not in today:
                    del was[name], sheet[name]
        for field in self._level.field.options:
            name = field.name
            if field.most in sheet and sheet.get(name) not in (None, was.get(name)):
                sheet[name] = min(sheet[name], sheet[field.most])

    def refresh(self) -> None:
        level = self._level
        level.table, guard = self.desk.table(), self.desk.guard
        if not self._above and (not self._subject or is_seated(level.table, self._subject)):
            self._follow(level.table[self._subject])
        self.busy = "an edit is not saved yet" if self._above or self._sheet != self._was else ""
        barred = guard.fields if guard and not self._above else ()
        parts = [each for each in level.parts() if each[0] not in barred]
        self._parts = dict(parts)
        rows = [(key,) + level.row(key, part) for key, part in parts]
        if level.listed and not level.ticked:
            rows.append((_ADD, "Add", ""))
        elif self._above and self._above[-1][0].listed:
            rows.append((_REMOVE, "Remove it", ""))
        self.list.fill(rows)

    def press(self, key: str) -> Route | None:
        at = self.list.value()
        step = 1 if key == RIGHT else -1 if key == LEFT else 0
        self._run = self._run + step if self._run * step > 0 else step
        route = None
        if key == BACK:
            route = self._go_up(self._level.held)
        elif key == OK and self.list.rows:
            route = self._open(at)
        elif step and at in self._parts:
            part = self._parts[at]
            value = self._level.get(at, part)
            # A number speeds up while an arrow is held, from the next round figure on.
            for presses, size in ((10, 10), (20, 100)):
                if type(value) is int and abs(self._run) > presses and not value % size:
                    step = size if step > 0 else -size
            self._level.step(at, part, step)
        else:
            self.list.move(key)
            return None
        self.refresh()
        return route

    def _open(self, key: Any) -> Route | None:
        level = self._level
        if key == _REMOVE:
            return self._go_up(None)
        if key == _ADD:
            if level.field.kind == NUMBER:
                self._typed(key, level.field, "")
                return None
            return self._keyboard(key, level.field, "")
        part = self._parts[key]
        value = level.get(key, part)
        if part.many or (part.kind in (RECORD, MAP) and type(value) is not int):
            self._go_down(key, part, value or ([] if part.many else {}))
        elif level.ticked or level.listed:
            level.put(key, part, not value if level.ticked else None)
        elif part.kind in (TEXT, NOTATION):
            return self._keyboard(key, part, value or "")
        else:
            return self._go_up(level.held)
        return None

    def _go_down(self, key: Any, part: Field, held: Any) -> None:
        title = held["name"] if self._level.listed else caption(part.name)
        self._above.append((self._level, key, part))
        self._level = Level(title, part, held, self.desk.table())
        self.list.rows, self.list.at = [], 0

    def _go_up(self, held: Any) -> Route | None:
        if not self._above:
            return (
                go("saving", self._subject, self._was, self._sheet, leave=1) if self.busy else CLOSE
            )
        self._level, key, part = self._above.pop()
        self._level.put(key, part, held)
        self.list.rows, self.list.at = [(key, "", "")], 0
        return None

    def _keyboard(self, key: Any, part: Field, text: str) -> Route:
        title, dice = "Name" if key == _ADD else caption(part.name), part.kind == NOTATION
        return go("keyboard", title, text, dice, lambda typed: self._typed(key, part, typed))

    def _typed(self, key: Any, part: Field, text: str) -> None:
        """A refusal leaves the keyboard open."""
        from roller.screens.typed import put_text

        table, level = dict(self.desk.shelf.ledger.table), self._level
        table[self._subject], level.table = self._sheet, self.desk.table()
        put_text(table, self._subject, level, None if key == _ADD else key, part, text)
        if key == _ADD and part.kind == RECORD:
            self._go_down(len(level.held) - 1, level.parts()[-1][1], level.held[-1])

    def draw(self, canvas: Canvas) -> None:
        level, part = self._level, self._parts.get(self.list.value())
        removes = part and level.listed and not level.ticked and part.kind != RECORD
        canvas.title(level.title, "ok: remove" if removes else "" if self._above else "back: save")
        rows, at = self.list.rows, self.list.at
        if part and not (part.many or level.ticked) and part.kind in (NUMBER, FLAG, CHOICE):
            self.list.rows = rows[:at] + [with_arrows(rows[at])] + rows[at + 1 :]
        self.list.draw(canvas)
        self.list.rows = rows


SCREEN = Editor
