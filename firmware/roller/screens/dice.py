"""Picks a real die to test: one that has been named before, or a new one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from micropython import const

from roller.screens.base import go
from roller.screens.menu import Menu
from roller.store.files import load, save
from shared_rules.dice.die import FUDGE, die_name
from shared_rules.link.identity import MOST_LETTERS
from shared_rules.refusal import Refusal
from shared_rules.table.sheets import SHARED, read

if TYPE_CHECKING:
    from typing import Any

    from roller.desk import Desk
    from roller.screens.base import Route

_MOST = const(12)


class Dice(Menu):
    """A die is [name, kind, its own faces, how many have been logged]. The last tested is first."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "Test a die")
        self._die: list[Any] = []
        self._chosen = False

    def _path(self) -> str:
        return self.desk.shelf.ledger.journal.folder + "/dice"

    def enter(self) -> Route | None:
        if self._chosen:
            self._chosen = False
            return go("testing", b"")
        table = self.desk.table()
        self._known: list[list[Any]] = load(self._path(), {})[0] or []
        new: list[Any] = [(sides, ()) for sides in (4, 6, 8, 10, 12, 20, 100)]
        if read(table, SHARED, "game") == "critical":
            from shared_rules.games.critical.dice import die_of

            new += [(die.kind, die.faces) for die in [die_of(table, each) for each in (12, 8, 6)]]
        self.list.rows = [(die, die[0], f"{die_name(die[1])} #{die[3]}") for die in self._known]
        for kind, faces in new + [(FUDGE, (-1, 0, 1))]:
            label = "New " + die_name(kind)
            self.list.rows.append((["", kind, list(faces), 0], label, "Critical" * ("D" in label)))
        self.list.at = 0
        return None

    def choose(self, value: list[Any]) -> Route | None:
        self.desk.shelf.ledger.require_room()
        self._die = value
        if not value[0]:
            return go("keyboard", "Name the " + die_name(value[1]), "", False, self._named)
        self._named(value[0])
        return self.enter()

    def _named(self, name: str) -> None:
        if len(name) > MOST_LETTERS:
            raise Refusal(f"a name has at most {MOST_LETTERS} letters")
        die, others = self._die, []
        name = name or "Unnamed"
        for each in self._known:
            if each[0].lower() == name.lower() and each[1] == die[1]:
                name, die[3] = each[0], each[3]
            else:
                others.append(each)
        save(self._path(), [[name] + die[1:]] + others[: _MOST - 1])
        self._chosen = True


SCREEN = Dice
