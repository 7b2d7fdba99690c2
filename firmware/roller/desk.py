"""What the screens work with: the table, the game in play, and the way to write to the log."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roller.store.ledger import Item
from shared_rules.games.declare import load_game
from shared_rules.table.changes import apply, effects_between
from shared_rules.table.sheets import seated

if TYPE_CHECKING:
    from typing import Any

    from roller.store.shelf import Shelf
    from shared_rules.games.declare import Action, Game, Param
    from shared_rules.games.play import Play
    from shared_rules.table.changes import Effect
    from shared_rules.table.entry import Entry
    from shared_rules.table.sheets import Table


def who_param(action: Action) -> Param | None:
    return action.params[0] if action.params and action.params[0].name == "who" else None


class Desk:
    def __init__(self, shelf: Shelf) -> None:
        self.shelf = shelf
        self.game: Game | None = None
        self.quick = (1, 20, 0, False)  # The quick roll's count, sides, modifier and real dice.
        self.unfinished: Play | None = None  # A roll with dice that are not in the log yet.

    def table(self) -> Table:
        return self.shelf.ledger.table

    def load_game(self, name: str) -> None:
        self.game = load_game(name)

    def action(self, name: str) -> Action | None:
        if name == "roll":
            from shared_rules.dice.quick import ROLL

            return ROLL
        return self.game.action(name) if self.game else None

    def actions_for(self, subject: str) -> list[Action]:
        """What a character can roll; for SHARED, what needs no character."""
        names = self.game.menu(self.table(), subject).split() if self.game else []
        return [action for action in map(self.action, names) if action]

    def can_act(self, subject: str) -> bool:
        sheet = self.table()[subject]
        return bool(self.game and self.game.able(sheet) and sheet.get("in_scene", True))

    def seats_after(self, subject: str, who: Any) -> list[str]:
        """Those who can act, going round the table from this seat, less `who` have just rolled."""
        seats, rolled = seated(self.table()), who if isinstance(who, list) else [who]
        start = seats.index(subject) + 1 if subject in seats else 0
        return [
            seat
            for seat in seats[start:] + seats[:start]
            if seat not in rolled and self.can_act(seat) and self.actions_for(seat)
        ]

    def record(self, entry: Entry, before: Table | None = None, undo: Entry | None = None) -> Item:
        """Saves an entry. A correction comes with an undo, and the table as that leaves it."""
        before = self.table() if before is None else before
        after = dict(before)
        apply(after, entry.changes)
        effects = effects_between(before, after)
        made: list[tuple[Entry, list[Effect] | None]] = [(entry, effects)]
        if undo:
            made.insert(0, (undo, effects_between(self.table(), before)))
        cursor = self.shelf.record(made)
        self.unfinished = None
        return Item(cursor, entry, effects)

    def abandon(self) -> None:
        play, self.unfinished = self.unfinished, None
        if play:
            self.record(play.abandon())
