"""Collects a rule's changes, and applies each to a copy of the table so that the rule sees it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.engine.play import Result
from shared_rules.state.changes import apply
from shared_rules.state.sheets import read

if TYPE_CHECKING:
    from collections.abc import Callable, Generator
    from typing import Any

    from shared_rules.dice.die import Throw
    from shared_rules.engine.play import Params, Rule
    from shared_rules.state.changes import Change
    from shared_rules.state.sheets import Table


class PendingChanges:
    def __init__(self, table: Table) -> None:
        self.before = table
        self.table = dict(table)
        self.changes: list[Change] = []
        self.flags: list[str] = []
        self.dropped: list[int] = []
        self.thrown = 0  # How many dice it has asked for.

    def change(self, *change: Any) -> None:
        self.changes.append(list(change))
        apply(self.table, self.changes[-1:])

    def set(self, subject: str, field: str, value: Any) -> None:
        if read(self.table, subject, field) != value:
            self.change("set", subject, field, value)

    def throw(self, throw: Throw) -> Generator[Throw, Any, list[Any]]:
        faces: list[Any] = yield throw
        self.thrown += len(faces)
        return faces

    def counting(
        self, rolling: Generator[Throw, Any, tuple[int, list[int]]], purpose: str
    ) -> Generator[Throw, Any, int]:
        """Runs `evaluate.roll`, and returns its total. The purpose tells it from other rolls."""
        first = self.thrown
        faces: Any = None
        while True:
            try:
                throw = rolling.send(faces)
            except StopIteration as stop:
                self.dropped += [first + index for index in stop.value[1]]
                return int(stop.value[0])
            throw.purpose = purpose + throw.purpose
            faces = yield throw
            self.thrown += len(faces)

    def result(self, facts: dict[str, Any]) -> Result:
        if self.flags:
            facts["flags"] = self.flags
        return Result(facts, self.changes, self.dropped)


def diceless(
    work: Callable[[PendingChanges, Params], dict[str, Any] | None],
) -> Callable[[Table, Params], Rule]:
    """Makes a rule of `work(pending, params)`, which asks for nothing and returns the facts."""

    def rule(table: Table, params: Params) -> Rule:
        pending = PendingChanges(table)
        facts = work(pending, params) or {}
        yield facts.get("outcome", "")
        return pending.result(facts)

    return rule
