"""Picks a real die to test: one that has been named before, or a new one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from micropython import const

from handheld.storage.atomic_files import load, save
from handheld.ui.menu import Menu
from handheld.ui.screen import go
from shared_rules.dice.die import FUDGE, die_name
from shared_rules.engine.definitions import GAMES
from shared_rules.engine.definitions import load as load_rules
from shared_rules.errors import Refusal
from shared_rules.protocol.identity import MOST_LETTERS
from shared_rules.state.sheets import SHARED, read

if TYPE_CHECKING:
    from typing import Any

    from handheld.ui.context import AppContext
    from handheld.ui.screen import Route

_MOST = const(12)


class PickDie(Menu):
    """Lists dice, last tested first. Each is [name, kind, its own faces, how many are logged]."""

    def __init__(self, context: AppContext) -> None:
        super().__init__(context, "Test a die")
        self._die: list[Any] = []

    def _path(self) -> str:
        return self.context.store.log.journal.folder + "/dice"

    def enter(self) -> Route | None:
        table = self.context.table()
        self._known: list[list[Any]] = load(self._path(), {})[0] or []
        new: list[Any] = [(sides, ()) for sides in (4, 6, 8, 10, 12, 20, 100)]
        game, title = read(table, SHARED, "game"), ""
        if game in GAMES:
            about = load_rules("games." + game + ".about")
            title = about.SHORT_TITLE
            for sides in about.OWN_DICE:
                own = load_rules("games." + game + ".dice").die_of(table, sides)
                new.append((own.kind, own.faces))
        self.list.rows = [(die, die[0], f"{die_name(die[1])} #{die[3]}") for die in self._known]
        for kind, faces in new + [(FUDGE, (-1, 0, 1))]:
            label = "New " + die_name(kind)
            self.list.rows.append((["", kind, list(faces), 0], label, title * ("D" in label)))
        self.list.at = 0
        return None

    def choose(self, value: list[Any]) -> Route | None:
        self.context.store.require_room()
        self._die = value
        if not value[0]:
            return go("keyboard", title="Name the " + die_name(value[1]))
        return self.receive(value[0])

    def receive(self, value: str) -> Route | None:
        if len(value) > MOST_LETTERS:
            raise Refusal(f"a name has at most {MOST_LETTERS} letters")
        die, others = self._die, []
        name = value or "Unnamed"
        for each in self._known:
            if each[0].lower() == name.lower() and each[1] == die[1]:
                name, die[3] = each[0], each[3]
            else:
                others.append(each)
        save(self._path(), [[name] + die[1:]] + others[: _MOST - 1])
        return go("die_test", faces=b"")


SCREEN = PickDie
