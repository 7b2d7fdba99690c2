"""Plays an action to its end, asking for faces and choices as the rule wants them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from micropython import const

from roller.draw.canvas import ROWS, TOP, clip
from roller.keys import BACK, OK
from roller.screens.base import CLOSE, TO_ANCHOR, Screen, go
from roller.screens.menu import Rows
from roller.screens.picker import EACH_DIE, ROLL_ALL, ROLL_IT, Picker
from shared_rules.dice.die import ENTERED, GENERATED, SOURCE_MASK, SUMMED, die_name, thrown_name
from shared_rules.games.play import Choice, Play, Throw
from shared_rules.refusal import Refusal
from shared_rules.table.sheets import name_of

if TYPE_CHECKING:
    from typing import Any

    from roller.desk import Desk
    from roller.draw.canvas import Canvas
    from roller.screens.base import Route
    from roller.store.ledger import Item
    from shared_rules.table.entry import Entry
    from shared_rules.table.sheets import Table

_CARRY_ON = const(-1)
_ABANDON = const(-2)
_MOST_DICE = const(150)
_AT_ONCE = const(("Highest", "Total"))


class Rolling(Screen):
    """It shows a picker, or else a list: the rule's choice, or what `back` leads to.

    `repeat` counts the same roll made again, and is 0 for one that a restart has taken up.
    """

    busy = "a roll is being played"
    passing = True
    leaving = "Abandon the roll"

    def __init__(
        self, desk: Desk, play: Play, real: bool, way_out: Route = CLOSE, repeat: int = 1
    ) -> None:
        super().__init__(desk)
        self.play = play
        self._real = real
        self._way_out = way_out
        self._repeat = repeat
        self._shown = len(play.dice)
        self._logged = len(play.dice) if repeat else 0
        self._unsaved = False
        self._title = self._aside = self._note = ""
        self.picker: Picker | None = None
        self.throw: Throw | None = None  # The dice that the picker is waiting for,
        self.since: Any = None  # and the moment that it began to.
        self._fixing = -1
        self._choice: Choice | None = None
        self._list = Rows()

    def enter(self) -> Route | None:
        if not self.play.dice:  # A roll that has begun may use the flash that is kept free.
            self.desk.shelf.ledger.require_room()
        return self.advance(bool(self._repeat) and not self._real)

    def table(self) -> Table:
        return self.desk.table()

    def begun(self) -> bool:
        """Whether leaving would throw something away."""
        return bool(self.play.dice)

    def state(self) -> list[Any]:
        """What it takes, beside the dice, to carry on after a restart."""
        return [self._real, self.play.purposes, self.desk.series]

    def save(self, entry: Entry) -> Item:
        return self.desk.record(entry)

    def advance(self, generate: bool) -> Route | None:
        """`generate` stops at a later throw with something to tell, whose die may be real."""
        desk, play, table = self.desk, self.play, self.table()
        step = play.advance(table)
        while isinstance(step, Throw):
            if len(play.dice) + len(step.dice) > _MOST_DICE:
                raise Refusal(f"the handheld rolls at most {_MOST_DICE} dice at a time")
            if not generate:
                break
            play.dice += [desk.shelf.source.throw(die) for die in step.dice]
            desk.unfinished = play.abandon()
            step = play.advance(table)
            generate = isinstance(step, Throw) and not step.note
        if not isinstance(step, (Throw, Choice)):
            habits = desk.shelf.ledger.habits
            if play.action.dice and not step.dice and self._real != habits.real(step.actor):
                habits.note(step, self._real)
            return go("result", self.save(step), self._real, self._repeat or 1, leave=TO_ANCHOR)
        self._keep_new_dice()
        self._note, self._fixing = step.note, -1
        if isinstance(step, Throw):
            self._ask(step)
        else:
            self._show_list(self._name(), [(value, label, "") for value, label in step.options])
            self._choice = step
        return None

    def _keep_new_dice(self) -> None:
        """Generated dice are saved before they are shown. The rest can wait for the screen."""
        self._unsaved = True
        if GENERATED in [thrown[2] for thrown in self.play.dice[self._shown :]]:
            self._keep()
        self._shown = len(self.play.dice)

    def _keep(self) -> None:
        from roller.store.unfinished import keep

        self._unsaved = False
        keep(self.desk.shelf.ledger, self.play.abandon(), self.state())

    def ponder(self) -> bool:
        if self._unsaved and self.state():
            self._keep()
        return False

    def _name(self) -> str:
        params = self.play.params
        who = params.get("who")
        who = who[0] if isinstance(who, list) else who
        label: str = params.get("expr", self.play.action.label)
        return name_of(self.desk.table(), who) + ": " + label if who else label

    def _ask(self, throw: Throw) -> None:
        dice = throw.dice
        if not self.throw or len(dice) == len(throw.faces):
            self.since = self.desk.board.now()
        self.throw = throw
        self._title = dice[0].label or self._name()
        self._aside = die_name(dice[0].kind)
        left = len(dice) + throw.later
        if not self._note and (self.play.dice or left > 1):
            recent = " ".join([str(thrown[1]) for thrown in self.play.dice[-4:]])
            self._note = (recent + ", " if recent else "") + f"{left} to go"
        offers = [ROLL_IT, ROLL_ALL] if len(dice) > 1 else [ROLL_IT]
        if self._real and throw.bulk and len(dice) > 1:
            from shared_rules.dice.bulk import offered

            bulk = offered(throw).get(0)
            # Beyond a grid, a picker takes four digits and no sign.
            if bulk and bulk.low > -10 and bulk.high < 10_000:
                if self.desk.at_once:
                    from roller.screens.tally import Tally

                    self.picker, self._note = Tally(bulk, False), ""
                    if bulk.mark == SUMMED:
                        self._aside = bulk.name
                    else:
                        self._title, self._aside = throw.note or self._name(), ""
                    return
                offers.append(_AT_ONCE[bulk.mark == SUMMED])
        self.picker = Picker(dice[0], offers, not self._real)

    def _show_list(self, title: str, rows: list[tuple[Any, str, str]]) -> None:
        self._title, self._aside, self.picker, self._choice = title, "", None, None
        self.throw, self._list = None, Rows()
        self._list.fill(rows)

    def fix(self, index: int) -> bool:
        """Asks for one die again, unless the roll has no more use for it."""
        play = self.play
        if index not in play.used:
            return False
        dice, thrown = play.asked[play.used.index(index) :], play.dice[index]
        self._fixing, self.throw, self.picker = index, None, Picker(dice[0], [], False)
        if thrown[2] >= SUMMED:
            from roller.screens.tally import retally

            self.picker = retally(thrown, dice)
        self._title, self._aside = dice[0].label or self._name(), thrown_name(thrown)
        self._note = f"Instead of {thrown[1]}:"
        return True

    def _pause(self) -> None:
        rows = [
            (index, f"Change {thrown[1]}", thrown_name(thrown))
            for index, thrown in enumerate(self.play.dice)
            if index >= self._logged and index in self.play.used
            if thrown[2] & SOURCE_MASK == ENTERED
        ]
        rows.reverse()
        rows += [(_CARRY_ON, "Carry on", ""), (_ABANDON, self.leaving, "back")]
        self._note = ""
        self._show_list(self._name(), rows)

    def _leave(self) -> Route:
        self.desk.abandon()
        return self._way_out

    def press(self, key: str) -> Route | None:
        if self.cue:  # A smart die has been put in.
            self.cue = ""
            return self.advance(False)
        if key == BACK:
            return self._back()
        if self.picker:
            picked = self.picker.press(key)
            return None if picked is None else self._take(picked)
        self._list.move(key)
        if key != OK:
            return None
        value = self._list.value()
        if self._choice:
            self.play.params[self._choice.name] = value
            return self.advance(bool(value) and not self._real)
        if value == _ABANDON:
            return self._leave()
        if value == _CARRY_ON:
            return self.advance(False)
        self.fix(value)
        return None

    def take_dice(self) -> bool:
        """A roll that was waiting to generate its next die waits for a face instead."""
        if self.picker and self.throw and not (self._real or self.picker.digits):
            self._real = True
            self._ask(self.throw)
        return False

    def _back(self) -> Route | None:
        if self.picker and self.picker.digits:
            self.picker.take_back_digit()
        elif self.begun() and (self.picker or self._choice):
            self._pause()
        else:
            return self._leave()
        return None

    def _take(self, picked: Any) -> Route | None:
        """A face, an offer, or from a Tally the whole item."""
        play, throw = self.play, self.throw
        kind = throw.dice[0].kind if throw else play.dice[self._fixing][0]
        thrown = picked if isinstance(picked, list) else [kind, picked, ENTERED]
        if not throw:
            self._reconsider(self._fixing)
            play.dice[self._fixing] = thrown
        elif picked == ROLL_ALL:
            self._real = False
            return self.advance(True)
        elif picked == ROLL_IT:
            play.dice.append(self.desk.shelf.source.throw(throw.dice[0]))
        elif picked == EACH_DIE or picked in _AT_ONCE:
            self.desk.at_once = picked != EACH_DIE
        else:
            play.dice.append(thrown)
        if len(play.dice) > self._logged:
            self.desk.unfinished = play.abandon()
        return self.advance(False)

    def _reconsider(self, index: int) -> None:
        """A choice that was made on seeing the wrong face is offered again."""
        unchosen = Play(self.play.action, self.play.params, self.play.dice)
        unchosen.forget_choices()
        if isinstance(unchosen.advance(self.table()), Choice) and index < len(unchosen.asked):
            self.play.forget_choices()

    def draw(self, canvas: Canvas) -> None:
        canvas.title(self._title, self._aside, not self.picker)
        if self.picker:
            self.picker.draw(canvas, self._note)
            return
        lines = clip([self._note], ROWS - 2)
        canvas.lines(lines, TOP)
        self._list.draw(canvas, len(lines), ROWS - len(lines))


SCREEN = Rolling
