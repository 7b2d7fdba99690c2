"""Plays a rule. A rule asks for dice; it never rolls them.

A rule is a generator. It yields a Throw and is sent the faces, or a Choice and is sent the
value, and it returns a Result. It is deterministic and leaves the table alone, so a roll in
progress is only its action, its parameters and the dice so far.

Once no later die can change its outcome, a rule may yield that word, or "" if it has none. Odds
are then worked out without those dice.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.dice.die import DROPPED, SUMMED, Throw
from shared_rules.engine.definitions import CHARACTER, LATE
from shared_rules.errors import Refusal
from shared_rules.state.entry import GM, Entry
from shared_rules.state.sheets import is_seated

if TYPE_CHECKING:
    from collections.abc import Callable, Generator
    from typing import Any, TypeAlias

    from shared_rules.dice.die import Die, Thrown
    from shared_rules.engine.definitions import Action
    from shared_rules.state.changes import Change
    from shared_rules.state.sheets import Table

    Params: TypeAlias = dict[str, Any]
    Rule: TypeAlias = "Generator[Throw | Choice | str, Any, Result]"

GONE = "that character is no longer at the table"


class Choice:
    """A decision in mid-roll, among (value, label) options. The answer becomes a parameter."""

    def __init__(self, name: str, note: str, options: list[tuple[Any, str]]) -> None:
        self.name = name
        self.note = note
        self.options = options


class Result:
    """What a rule returns.

    `dropped` numbers the dice that did not count, in the order asked for.
    """

    def __init__(self, facts: dict[str, Any], changes: list[Change], dropped: list[int]) -> None:
        self.facts = facts
        self.changes = changes
        self.dropped = dropped


class Play:
    """A roll in progress: its action, its parameters and the dice so far."""

    def __init__(self, action: Action, params: Params, dice: list[Thrown] | None = None) -> None:
        self.action = action
        self.name, self.secret = action.name, action.secret  # A handheld may let go of the action.
        self.params = dict(params)
        self.dice = dice or []
        # What each die was first used for, or None. [purpose, n] keeps it for that throw's nth.
        self.purposes: list[Any] = []
        self.asked: list[Die] = []  # The dice that the last replay asked for and was given,
        self.used: list[Any] = []  # and their places in `dice`: None after a total's first.

    def advance(
        self,
        table: Table,
        answer: Callable[[Die], Thrown] | None = None,
        may_answer: Callable[[Throw], bool] | None = None,
    ) -> Throw | Choice | Entry:
        """Replays the rule, and returns what it needs next or the finished entry.

        Each die that it asks for is the first spare one of that kind and purpose. So when a
        corrected face or a synced edit sends the rule another way, the other dice still stand.
        `answer` throws the dice that are missing, up to a throw that `may_answer` turns down.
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
            covered, check = 0, may_answer
            for die in request.dice:
                place = None
                if not covered:
                    place, covered = self._take(spare, request, len(reply))
                if answer and check and not covered:
                    answer, check = answer if check(request) else None, None
                if answer and not covered:
                    place, covered = len(self.dice), 1
                    self.dice.append(answer(die))
                    self.purposes.append(request.purpose)
                if covered:
                    covered -= 1
                    self.used.append(place)
                    self.asked.append(die)
                    reply.append(0 if place is None else self.dice[place][1])
                else:
                    missing.append(die)
                    reply.append(None)
            if missing:
                rest = Throw(missing, request.note, request.purpose, None, request.bulk)
                rest.faces, rest.later = reply, request.later
                return rest

    def abandon(self) -> Entry:
        dice = [_marked(thrown, DROPPED) for thrown in self.dice]
        return self._logged({"flags": ["abandoned"]}, dice, [])

    def forget_choices(self) -> None:
        """Drops the choices that were made after seeing dice, so that they are asked again."""
        early = [param.name for param in self.action.params if param.when != LATE]
        self.params = {name: value for name, value in self.params.items() if name in early}

    def _take(self, spare: list[int], throw: Throw, at: int) -> tuple[int | None, int]:
        """Takes a spare die that fits. Returns its place, and how many dice it answers for."""
        purpose = throw.purpose
        for index, place in enumerate(spare):
            thrown, meant = self.dice[place], self.purposes[place]
            if meant in (None, purpose) or meant == [purpose, at]:
                count = int(thrown[0] == throw.dice[at].kind)
                if thrown[2] >= SUMMED:
                    from shared_rules.dice.entered_totals import covers

                    count = covers(thrown, throw, at)
                if count:
                    self.purposes[place] = meant or purpose
                    return spare.pop(index), count
        return None, 0

    def _entry(self, result: Result, spare: list[int]) -> Entry:
        dice = [[] if place is None else self.dice[place] for place in self.used]
        for index in result.dropped:
            dice[index] = dice[index] and _marked(dice[index], DROPPED)
        dice = [thrown for thrown in dice if thrown]
        dice += [_marked(self.dice[place], DROPPED) for place in spare]
        return self._logged(result.facts, dice, result.changes)

    def _logged(self, facts: dict[str, Any], dice: list[Thrown], changes: list[Change]) -> Entry:
        entry = Entry(self.name, self.params, facts, dice, changes)
        if self.secret:
            entry.audience = GM
        return entry


def refuse_if_gone(action: Action, params: Params, table: Table) -> None:
    """Refuses if a named character has left the table, as after a sync during the roll."""
    for param in action.params:
        if param.kind == CHARACTER and param.name in params:
            for subject in params[param.name] if param.many else [params[param.name]]:
                if not is_seated(table, subject):
                    raise Refusal(GONE)


def _marked(thrown: Thrown, mark: int) -> Thrown:
    return thrown[:2] + [thrown[2] | mark] + thrown[3:]
