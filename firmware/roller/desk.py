"""What the screens work with: the table, the game in play, and the way to write to the log."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roller.store.ledger import Item
from shared_rules.games.declare import load_game
from shared_rules.table.changes import apply, effects_between
from shared_rules.table.sheets import is_seated, read, seated, write

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from roller.board.assembly import Board
    from roller.guard import Guard
    from roller.lock import Lock
    from roller.modules import Modules
    from roller.screens.base import Route, Screen
    from roller.store.shelf import Shelf
    from shared_rules.games.declare import Action, Game
    from shared_rules.table.changes import Effect
    from shared_rules.table.entry import Entry
    from shared_rules.table.sheets import Table


class Desk:
    top: Callable[[], Screen]  # The open screen.
    busy: Callable[[], str]  # What would be lost if the open screens were closed, if anything.

    def __init__(self, shelf: Shelf, modules: Modules, board: Board) -> None:
        self.shelf = shelf
        self.board = board
        self.role = "gm"  # The one that has been taken up,
        self.role_code: list[str] = []  # and the modules that are held for it.
        self.guard: Guard | None = None  # The GM has none, on their own handheld or unlocked.
        self.lock: Lock | None = None  # Only a shared handheld has one.
        self.game: Game | None = None
        self.game_name = ""
        self.quick = (1, 20, 0, False)  # The quick roll's count, sides, modifier and real dice.
        self.typed = ""  # The notation that was typed last,
        self.typed_real = False  # and whether it was rolled with real dice.
        self.at_once = False  # Real dice are asked for as a total or a highest, where that will do.
        self.series: list[str] = []  # Those who make the same roll, one after another.
        self.stay = False  # The last entry is no reason for the party's cursor to move on.
        self.unfinished: Entry | None = None  # A roll's dice so far, should it be abandoned.
        self._modules = modules
        self._action: Action | None = None

    def table(self) -> Table:
        """As far as whoever holds the handheld may see it."""
        return self.guard.table() if self.guard else self.shelf.ledger.table

    def offers(self, route: Route) -> bool:
        """Whether to show a way there. A shared handheld does, and asks for the code."""
        return bool(self.lock or not self.guard or self.guard.allows(route))

    def mine(self, subjects: list[str]) -> list[str]:
        """Those who are offered: on a player's handheld, its own."""
        return self.guard.only(subjects) if self.guard and not self.lock else subjects

    def load_game(self, name: str) -> None:
        self.game = load_game(name)

    def drop_game(self) -> None:
        self.game, self.game_name = None, ""
        self.drop_action()

    def drop_action(self) -> None:
        self._action = None

    def action(self, name: str) -> Action | None:
        """Only the last one is kept, so a small heap holds the code of one action at a time."""
        if self._action is None or self._action.name != name:
            if name != "roll" and not (self.game and self.game.module_of(name)):
                return None
            self.drop_action()
            with self._modules:
                if name == "roll":
                    from shared_rules.dice.quick import ROLL

                    self._action = ROLL
                elif self.game:
                    self._action = self.game.action(name)
        return self._action

    def menu(self, subject: str) -> list[str]:
        return self.game.menu(self.table(), subject).split() if self.game else []

    def can_act(self, subject: str) -> bool:
        table = self.table()
        sheet = table[subject] if is_seated(table, subject) else None
        here = sheet and sheet.get("in_scene", True) and not sheet.get("hidden")
        return bool(sheet and here and self.game and self.game.able(sheet))

    def seats_after(self, subject: str, who: Any) -> list[str]:
        """Those who can act, going round the table from this seat, less `who` have just rolled."""
        seats, rolled = seated(self.table()), who if isinstance(who, list) else [who]
        start = seats.index(subject) + 1 if subject in seats else 0
        seats = seats[start:] + seats[:start]
        return [seat for seat in self.mine(seats) if seat not in rolled and self.can_act(seat)]

    def record(self, entry: Entry, before: Table | None = None, undo: Entry | None = None) -> Item:
        """Saves an entry. A correction comes with an undo, and the table as that leaves it."""
        table = self.shelf.ledger.table
        before = table if before is None else before
        made: list[tuple[Entry, list[Effect] | None]] = []
        if undo:
            made.append((self.shelf.sign(undo), effects_between(table, before)))
        subjects = [change[1] for change in self.shelf.sign(entry).changes]
        before = {each: before[each] for each in subjects if each in before}
        after = before.copy()
        apply(after, entry.changes)
        for change in entry.changes:  # As on the laptop, the name that is left stays as secret.
            if change[0] == "remove" and read(before, change[1], "hidden"):
                write(after, change[1], "hidden", True)
        effects = effects_between(before, after)
        cursor = self.shelf.record(made + [(entry, effects)])
        self.unfinished = None
        return Item(cursor, entry, effects)

    def abandon(self) -> None:
        if self.unfinished:
            self.record(self.unfinished)
        else:
            from roller.store.unfinished import forget

            forget(self.shelf.ledger)
