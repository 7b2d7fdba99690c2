"""An action that has just been saved, and the quick ways on from it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roller.keys import BACK, LEFT, OK, RIGHT
from roller.screens.account import Account
from roller.screens.base import FINISH, go
from shared_rules.games.declare import CHARACTER, KEPT, NUMBER, ONCE
from shared_rules.games.play import Play
from shared_rules.games.story import label_of
from shared_rules.games.turns import waiting
from shared_rules.table.sheets import SHARED, is_foe, name_of, read

if TYPE_CHECKING:
    from roller.desk import Desk
    from roller.draw.canvas import Canvas
    from roller.screens.base import Route
    from roller.store.ledger import Item
    from shared_rules.games.play import Params


class Result(Account):
    def __init__(self, desk: Desk, item: Item, real: bool, repeat: int) -> None:
        super().__init__(desk, item)
        self._real = real
        self._repeat = repeat
        self._next = ""  # Who or what `right` leads to,
        self._onward = FINISH  # and the way there.
        self._urgent = False  # That is something due, so it is named on every page.
        self._in_series = ""
        self._settled = False

    def refresh(self) -> None:
        super().refresh()
        self._settled = False

    def ponder(self) -> bool:
        """The way on takes as long to work out as the roll, so the result does not wait for it."""
        if not self._settled:
            self._settled = self.changed = True
            self._find_way_on()
        return False

    def _find_way_on(self) -> None:
        """What is due comes next; else whose turn it is; else who can make the same roll."""
        desk, entry, game = self.desk, self.item.entry, self.desk.game
        table, series = desk.table(), desk.series
        later = series[series.index(entry.actor) + 1 :] if entry.actor in series else []
        self._in_series = seat = ([each for each in later if desk.can_act(each)] + [""])[0]
        due = game.due(table, entry) if game and not self.item.undone else None
        if due and game and not entry.changes and due == game.due(table, None):
            due = None  # It was due before this roll, and the party screen still offers it.
        if due and not desk.offers(go("form", due[0], SHARED, due[1])):
            due = None
        turned = [True for effect in self.item.effects if effect[1] in ("turn", "round")]
        left = waiting(game, table)[1] if game and turned else []
        if seat:
            self._onward = go("form", entry.action, seat, self._handed_on(), self._real, leave=1)
        elif due:
            self._onward = go("form", due[0], SHARED, due[1], leave=1)
        elif left:
            seat = desk.guard.next_up(left) if desk.guard else left[0]
            likely = desk.menu(seat) if game and game.each else []
            # Damage is done to them, not by them.
            if likely and likely[0] != "damage" and desk.offers(go("form", likely[0], seat)):
                self._onward = go("form", likely[0], seat, leave=1)
            else:
                self._onward = go("actions", seat, leave=1)
        else:
            seat = self._next_seat()
            self._onward = go("form", entry.action, seat, self._handed_on(), leave=1)
        self._next = name_of(table, seat) if seat else label_of(due[0]) if due else ""
        self._urgent = bool(due and not seat)

    def _next_seat(self) -> str:
        desk, entry, table = self.desk, self.item.entry, self.desk.table()
        action = desk.action(entry.action)
        if not action or action.group:  # The next seat's group has just made this roll.
            return ""
        if entry.dice and entry.actor and entry.actor in table and not desk.series:
            for seat in desk.seats_after(entry.actor, entry.params.get("who")):
                if is_foe(table[seat]) == is_foe(table[entry.actor]) and entry.action in desk.menu(
                    seat
                ):
                    return seat
        return ""

    def _handed_on(self) -> Params:
        """The parameters that go to the next seat. A target that has fallen does not."""
        action, params = self.desk.action(self.item.entry.action), self.item.entry.params
        given = {}
        for param in action.params if action else ():
            value = params.get(param.name)
            first = value[0] if isinstance(value, list) and value else value
            fallen = param.kind == CHARACTER and first and not self.desk.can_act(first)
            shared = param.when == ONCE and param.kind == NUMBER and self._in_series
            if (shared or param.when == KEPT) and param.name != "who" and not fallen:
                given[param.name] = value
        return given

    def _repeats(self) -> bool:
        """Not in a fight or against someone, where `ok` has to mean the same after a miss."""
        desk, entry = self.desk, self.item.entry
        action = desk.action(entry.action)
        fight = entry.actor and read(desk.table(), SHARED, "round")
        plain = not (entry.changes or desk.series or fight or "target" in entry.params)
        return bool(action and action.repeats and plain)

    def take_dice(self) -> bool:
        """Only where `ok` is the same roll again, by the same seat or the next."""
        self.ponder()
        again = bool(self.item.entry.dice and (self._in_series or self._repeats()))
        self._real = self._real or again
        return again

    def press(self, key: str) -> Route | None:
        self.ponder()
        entry = self.item.entry
        if key == OK and self._in_series:
            given = self._handed_on()
            return go("form", entry.action, self._in_series, given, self._real, True, leave=1)
        action = self.desk.action(entry.action)
        if key == OK and action and self._repeats():
            play = Play(action, entry.params)
            play.forget_choices()
            return go("rolling", play, self._real, FINISH, self._repeat + 1, leave=1)
        if key in (OK, BACK):
            return FINISH
        if key == LEFT and not self.item.undone:
            return go("amend", self.item)
        if key == RIGHT and self._next:
            return self._onward
        self.turn_page(key)
        return None

    def draw(self, canvas: Canvas) -> None:
        fix = "" if self.item.undone else "◀ fix"
        hints = (fix, "ok: again" if self._repeats() else "ok: next", self._next)
        aside = f"#{self._repeat}" if self._repeat > 1 else ""
        aside = self.place_in_series(self.item.entry.actor) or aside
        self.draw_account(canvas, aside, hints, self._urgent)


SCREEN = Result
