"""What the screens work with: the table, the game in play, and the ways to write to the log."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roller.modules import drop_modules
from roller.store.past import STANDS, UNDO_WAITING, UNDONE, Item, look_again
from shared_rules.dice.quick import ROLL
from shared_rules.games.declare import load_game
from shared_rules.games.story import tell
from shared_rules.refusal import Refusal
from shared_rules.table.changes import apply, effects_between, enact
from shared_rules.table.entry import undo_entry
from shared_rules.table.sheets import SHARED, read, seated

if TYPE_CHECKING:
    from roller.store.shelf import Shelf
    from shared_rules.games.declare import Action, Game, Param
    from shared_rules.games.play import Play
    from shared_rules.games.story import Story
    from shared_rules.table.changes import Effect
    from shared_rules.table.entry import Entry
    from shared_rules.table.sheets import Table


def who_param(action: Action) -> Param | None:
    return action.params[0] if action.params and action.params[0].name == "who" else None


class Desk:
    def __init__(self, shelf: Shelf) -> None:
        self.shelf = shelf
        self.game: Game | None = None
        self.unfinished: Play | None = None  # A roll with dice that are not in the log yet.
        self._game_name = ""

    def table(self) -> Table:
        return self.shelf.ledger.table

    def follow_game(self) -> None:
        """Loads the campaign's rules, in place of any others."""
        name = read(self.table(), SHARED, "game", "")
        if name != self._game_name:
            self.game = None
            if self._game_name:
                drop_modules("shared_rules.games." + self._game_name)
            self._game_name = name
            self.game = load_game(name)

    def action(self, name: str) -> Action | None:
        if name == ROLL.name:
            return ROLL
        return self.game.action(name) if self.game else None

    def story(self, entry: Entry) -> Story:
        return tell(entry, self.action(entry.action), self.table())

    def actions_for(self, subject: str) -> list[Action]:
        """What a character can roll; for SHARED, what needs no character."""
        found = []
        for action in self.game.actions if self.game else ():
            who = who_param(action)
            if subject == SHARED:
                if not (who and who.required):
                    found.append(action)
            elif who and who.allows(self.table().get(subject, {})):
                found.append(action)
        return found

    def can_act(self, subject: str) -> bool:
        sheet = self.table()[subject]
        return bool(self.game and self.game.can_act(sheet) and sheet.get("in_scene", True))

    def seats_after(self, subject: str | None) -> list[str]:
        """Those who can act, going round the table from the seat after this one."""
        seats = seated(self.table())
        start = seats.index(subject) + 1 if subject is not None and subject in seats else 0
        return [
            seat
            for seat in seats[start:] + seats[:start]
            if self.can_act(seat) and self.actions_for(seat)
        ]

    def _signed(self, entry: Entry) -> Entry:
        self.shelf.author.sign(entry, self.shelf.campaign, self.shelf.ledger.position)
        return entry

    def table_without(self, item: Item) -> Table:
        """The table on which an entry is played again, to correct it."""
        back = look_again(self.shelf.ledger, item)
        if item.state != STANDS:
            raise Refusal("That roll has been undone")
        if back is None:
            raise Refusal("Later changes depend on that roll. Undo those first")
        table = dict(self.table())
        enact(table, back)
        return table

    def record(self, entry: Entry, corrects: tuple[Item, int] | None = None) -> Item:
        """Saves an entry. `corrects` is the one that it replaces, and the mistyped die in that."""
        made: list[tuple[Entry, list[Effect] | None]] = []
        before = self.table()
        if corrects:
            before = self.table_without(corrects[0])
            undo = self._signed(undo_entry(corrects[0].entry, corrects[1]))
            made.append((undo, effects_between(self.table(), before)))
        after = dict(before)
        apply(after, entry.changes)
        effects = effects_between(before, after)
        cursor = self.shelf.ledger.record(made + [(self._signed(entry), effects)])
        self.unfinished = None
        return Item(cursor, entry, effects, STANDS)

    def abandon(self) -> None:
        play, self.unfinished = self.unfinished, None
        if play:
            self.record(play.abandon())

    def undo(self, item: Item) -> list[Effect] | None:
        """Returns what that changed, or None if the laptop has to work it out."""
        back = look_again(self.shelf.ledger, item)
        if not item.can_be_undone():
            raise Refusal("That has been undone already")
        self.shelf.ledger.record([(self._signed(undo_entry(item.entry)), back)])
        item.state = UNDO_WAITING if back is None else UNDONE
        return back
