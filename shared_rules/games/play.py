"""A rule asks for dice; it never rolls them.

A rule is a generator. It yields a Throw and is sent the faces, or a Choice and is sent the
value, and it returns a Result. It is deterministic and leaves the table alone, so a roll in
progress is only its action, its parameters and the dice so far.

Once no later die can change its outcome, a rule may yield that word, or "" if it has none. Odds
are then worked out without those dice.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.dice.die import DROPPED
from shared_rules.games.declare import CHARACTER, LATE
from shared_rules.refusal import Refusal
from shared_rules.table.entry import GM, Entry
from shared_rules.table.sheets import is_seated

if TYPE_CHECKING:
    from collections.abc import Callable, Generator
    from typing import Any, TypeAlias

    from shared_rules.dice.die import Die, Thrown
    from shared_rules.games.declare import Action
    from shared_rules.table.changes import Change
    from shared_rules.table.sheets import Table

    Params: TypeAlias = dict[str, Any]
    Rule: TypeAlias = "Generator[Throw | Choice | str, Any, Result]"

GONE = "that character is no longer at the table"


class Throw:
    """Dice that are thrown together. The note says what has led to them.

    Where a rule throws the same kind of die more than once, `purpose` tells the throws apart.

    `fold(so far, place, face)` sums the dice up one by one, starting from None, into all that
    matters of them for the outcome. Odds then take one run for each sum, not for each fall.
    """

    def __init__(
        self,
        dice: list[Die],
        note: str = "",
        purpose: str = "",
        fold: Callable[[Any, int, Any], Any] | None = None,
    ) -> None:
        self.dice = dice
        self.note = note
        self.purpose = purpose
        self.fold = fold


class Choice:
    """A decision in mid-roll, among (value, label) options. The answer becomes a parameter."""

    def __init__(self, name: str, note: str, options: list[tuple[Any, str]]) -> None:
        self.name = name
        self.note = note
        self.options = options


class Result:
    """`dropped` numbers the dice that did not count, in the order that they were asked for."""

    def __init__(self, facts: dict[str, Any], changes: list[Change], dropped: list[int]) -> None:
        self.facts = facts
        self.changes = changes
        self.dropped = dropped


class Play:
    def __init__(self, action: Action, params: Params, dice: list[Thrown] | None = None) -> None:
        self.action = action
        self.params = dict(params)
        self.dice = dice or []
        self.purposes: list[Any] = []  # What each die was first used for, or None.
        self.asked: list[Die] = []  # The dice that the last replay asked for and was given,
        self.used: list[int] = []  # and their places in `dice`.

    def advance(
        self, table: Table, answer: Callable[[Die], Thrown] | None = None
    ) -> Throw | Choice | Entry:
        """Replays the rule, and returns what it needs next or the finished entry.

        Each die that it asks for is the first spare one of that kind and purpose. So when a
        corrected face or a synced edit sends the rule another way, the other dice still stand.
        """
        refuse_if_gone(self.action, self.params, table)
        rule = self.action.rule(table, self.params)
        spare = list(range(len(self.dice)))
        self.purposes += [None] * (len(self.dice) - len(self.purposes))
        self.asked, self.used = [], []
        reply: Any = None
        while True:
            try:
                request = rule.send(reply)
            except StopIteration as stop:
                return self._entry(stop.value, spare)
            if isinstance(request, str):
                continue
            if isinstance(request, Choice):
                if request.name not in self.params:
                    return request
                reply = self.params[request.name]
                continue
            reply, missing = [], []
            for die in request.dice:
                place = self._take(spare, die, request.purpose)
                if place is None and answer:
                    place = len(self.dice)
                    self.dice.append(answer(die))
                    self.purposes.append(request.purpose)
                if place is None:
                    missing.append(die)
                else:
                    self.used.append(place)
                    self.asked.append(die)
                    reply.append(self.dice[place][1])
            if missing:
                return Throw(missing, request.note)

    def abandon(self) -> Entry:
        dice = [_marked(thrown, DROPPED) for thrown in self.dice]
        return self._logged({"flags": ["abandoned"]}, dice, [])

    def forget_choices(self) -> None:
        """A choice that was made on seeing a wrong face is asked again."""
        early = [param.name for param in self.action.params if param.when != LATE]
        self.params = {name: value for name, value in self.params.items() if name in early}

    def _take(self, spare: list[int], die: Die, purpose: str) -> int | None:
        for index, place in enumerate(spare):
            if self.dice[place][0] == die.kind and self.purposes[place] in (None, purpose):
                self.purposes[place] = purpose
                return spare.pop(index)
        return None

    def _entry(self, result: Result, spare: list[int]) -> Entry:
        dice = [self.dice[place] for place in self.used]
        for index in result.dropped:
            dice[index] = _marked(dice[index], DROPPED)
        dice += [_marked(self.dice[place], DROPPED) for place in spare]
        return self._logged(result.facts, dice, result.changes)

    def _logged(self, facts: dict[str, Any], dice: list[Thrown], changes: list[Change]) -> Entry:
        entry = Entry(self.action.name, self.params, facts, dice, changes)
        if self.action.secret:
            entry.audience = GM
        return entry


def refuse_if_gone(action: Action, params: Params, table: Table) -> None:
    """A sync may take a character away while their roll is being set up."""
    for param in action.params:
        if param.kind == CHARACTER and param.name in params:
            for subject in params[param.name] if param.many else [params[param.name]]:
                if not is_seated(table, subject):
                    raise Refusal(GONE)


def _marked(thrown: Thrown, mark: int) -> Thrown:
    return thrown[:2] + [thrown[2] | mark] + thrown[3:]
