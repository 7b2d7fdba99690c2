"""The exact chance of each outcome, from playing a rule through every fall of its dice."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.engine.play import Choice
from shared_rules.errors import Refusal

if TYPE_CHECKING:
    from typing import Any

    from shared_rules.dice.die import Throw
    from shared_rules.engine.definitions import Action
    from shared_rules.engine.play import Params
    from shared_rules.state.sheets import Table

_RUN_STEPS = 40  # Playing a rule once is about as much work as folding in this many faces.


class OutcomeSearch:
    """Counts outcomes. `chances` maps (outcome, ways that the dice can fall) to how many give it.

    An action with no outcome is `done`. A choice that may be declined is declined, and one that
    may not is `undecided`.
    """

    def __init__(self, action: Action, table: Table, params: Params, most_steps: int) -> None:
        self.chances: dict[tuple[str, int], int] = {}
        self._action = action
        self._table = table
        self._params = params
        self._steps = most_steps
        self._todo: list[tuple[list[Any], int, int]] = [([], 1, 1)]

    def step(self) -> bool:
        """Plays the rule once, so a handheld can take presses in between.

        Returns False when done.
        """
        given, ways, out_of = self._todo.pop()
        self._spend(_RUN_STEPS * (1 + len(given)))
        step = _replay(self._action, self._table, self._params, given)
        if isinstance(step, str):
            key = step, out_of
            self.chances[key] = self.chances.get(key, 0) + ways
        else:
            for die in step.dice:
                out_of *= die.sides
            for faces, count in self._cases(step):
                self._todo.append((given + [faces], ways * count, out_of))
        return bool(self._todo)

    def finish(self) -> dict[tuple[str, int], int]:
        while self.step():
            pass
        return self.chances

    def _cases(self, throw: Throw) -> list[tuple[list[Any], int]]:
        """Returns an example of each fall that the rule tells apart, and how many are like it."""
        cases: dict[Any, tuple[list[Any], int]] = {None: ([], 1)}
        for place, die in enumerate(throw.dice):
            self._spend(len(cases) * die.sides)
            earlier, cases = cases, {}
            for state, (faces, count) in earlier.items():
                for index in range(die.sides):
                    face = die.face(index)
                    key = throw.fold(state, place, face) if throw.fold else (state, face)
                    alike = cases.get(key) or (faces + [face], 0)
                    cases[key] = alike[0], alike[1] + count
        return list(cases.values())

    def _spend(self, steps: int) -> None:
        self._steps -= steps
        if self._steps < 0:
            raise Refusal("there are too many ways for those dice to fall to work out the odds")


def _replay(action: Action, table: Table, params: Params, given: list[Any]) -> Throw | str:
    """Returns the first throw that has no faces yet, or else the outcome."""
    rule = action.rule(table, params)
    reply: Any = None
    thrown = 0
    while True:
        try:
            request = rule.send(reply)
        except StopIteration as stop:
            return str(stop.value.facts.get("outcome", "done"))
        if isinstance(request, str):
            return request or "done"
        if isinstance(request, Choice):
            reply = params.get(request.name, request.options[0][0])
            if reply and request.name not in params:
                return "undecided"
        elif thrown == len(given):
            return request
        else:
            reply = list(given[thrown])
            thrown += 1
