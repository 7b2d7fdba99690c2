"""What may be seen and opened on a player's handheld, and on a shared one while it is locked.

The GM's never loads this. It holds on to no screen's code, so it can come and go alone.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from micropython import const

from roller.screens.base import EVERYONE, Route, go
from shared_rules.refusal import Refusal
from shared_rules.table.sheets import SHARED, is_foe, is_seated, read

if TYPE_CHECKING:
    from typing import Any

    from roller.navigator import Navigator
    from roller.store.ledger import Item
    from roller.store.shelf import Shelf
    from shared_rules.table.entry import Entry
    from shared_rules.table.sheets import Table

# Any screen that is not named here or in `allows` is the GM's.
_OPEN = const(
    " party seats quick history notice keyboard grid code selftest dice testing"
    " full parting question last "
)
_GMS_ACTIONS = const(" remove npc-attack ")
# They name no `who`, and are not the table's.
_NOBODYS_ACTIONS = const(" roll damage-roll resolve ")


def _listed(who: Any) -> list[str]:
    return who if isinstance(who, list) else [who] if who else []


class Guard:
    """With `solo` it is a player's, and refuses what a shared one asks the code for."""

    fields = ("side", "hidden", "weakness", "revealed", "group")  # Only the GM edits these.

    def __init__(self, shelf: Shelf, solo: bool) -> None:
        self.solo = solo
        self._shelf = shelf
        self._table: Table | None = None
        self._seen = ("", -1)

    def veil(self, table: Table) -> Table:
        """A table less those who are hidden now. Weaknesses stay, for the rule that finds one."""
        now = self._shelf.ledger.table
        return {each: table[each] for each in table if not read(now, each, "hidden")}

    def table(self) -> Table:
        shelf = self._shelf
        if self._seen != (shelf.campaign, shelf.ledger.revision):
            # No copy is kept unless it differs: it would hold the old sheets through a sync.
            veiled = self.veil(shelf.ledger.table)
            self._table = veiled if len(veiled) < len(shelf.ledger.table) else None
            self._seen = shelf.campaign, shelf.ledger.revision
        return shelf.ledger.table if self._table is None else self._table

    def plays(self, subject: str) -> bool:
        table = self.table()
        if not is_seated(table, subject):
            return False
        if self.solo:
            return subject in self._shelf.identity.get("characters", ())
        return not is_foe(table[subject])

    def only(self, subjects: list[str]) -> list[str]:
        return [each for each in subjects if self.plays(each)]

    def next_up(self, left: list[str]) -> str:
        """A player may go before those who share their turn, but not before the other side."""
        from shared_rules.games.turns import rank

        table = self.table()
        now = [each for each in left if rank(table, each) == rank(table, left[0])]
        return (self.only(now) + [""])[0] if self.solo else left[0]

    def hides(self, item: Item) -> bool:
        """An entry is shown whole or not at all."""
        entry, table = item.entry, self.table()
        if entry.audience or entry.extra:
            return True
        if entry.action == "morale" and entry.result.get("name") in [
            sheet.get("group") for sheet in table.values() if is_foe(sheet)
        ]:
            return True
        for row in item.effects + [change[1:] for change in entry.changes]:
            # A sheet that has gone altogether may have been a hidden one.
            if row[0] not in table or row[1:2] in (["weakness"], ["hidden"]):
                return True
            if entry.action == "edit" and row[1:2] == ["group"]:
                return True
            # Finding a weakness names it, and the find may have been undone since.
            if row[1:] == ["revealed", True] and not table[row[0]].get("revealed"):
                return True
        return bool(entry.actor and entry.actor not in table) or self._names_hidden(
            [entry.params, entry.result]
        )

    def _names_hidden(self, values: list[Any]) -> bool:
        table = self._shelf.ledger.table
        while values:
            value = values.pop()
            if isinstance(value, dict):
                values += list(value) + list(value.values())
            elif isinstance(value, list):
                values += value
            elif isinstance(value, str) and read(table, value, "hidden"):
                return True
        return False

    def _acts(self, action: str, who: list[str]) -> bool:
        if f" {action} " in _GMS_ACTIONS:
            return False
        return all(map(self.plays, who)) if who else f" {action} " in _NOBODYS_ACTIONS

    def _pooled(self, action: str, targets: Any) -> list[str]:
        """Those whose declared attacks would be rolled with this one."""
        table = self.table()
        return [
            each
            for each in table
            for aim in table[each].get("declared", ())
            if action == "resolve" or (action == "attack" and aim.get("target") in _listed(targets))
        ]

    def _takes_back(self, entry: Entry) -> bool:
        who = _listed(entry.params.get("who")) + _listed(entry.result.get("who"))
        return entry.id.startswith(self._shelf.author.device) and self._acts(entry.action, who)

    def allows(self, route: Route) -> bool:
        name, args = route.name, route.args
        if name in ("actions", "editor", "saving"):
            return not self.solo if args[0] == EVERYONE else self.plays(args[0])
        if name == "form":
            given = (args[2:3] or [None])[0] or {}
            who = _listed(given.get("who") or args[1])
            return self._acts(args[0], who + self._pooled(args[0], None))
        if name == "rolling":
            action, params = args[0].action, args[0].params
            who = _listed(params.get("who")) + self._pooled(action.name, params.get("target"))
            if action.secret or (self.solo and params.get("side")) or self._names_hidden([params]):
                return False
            return self._acts(action.name, who)
        if name in ("result", "recall", "amend", "undoing", "correcting"):
            item = args[name == "correcting"]
            reading = name == "result" or (name == "recall" and not args[1])
            return not self.hides(item) and (reading or self._takes_back(item.entry))
        if name == "sheet":
            return args[0] in self.table()
        # A player's has these with less on them.
        return self.solo if name in ("campaigns", "campaign", "handheld") else f" {name} " in _OPEN

    def admit(self, route: Route, passing: bool) -> Route:
        """The route itself, or the way to it through the code. `passing` is the open screen's."""
        if self.solo and route.name == "party":
            return go("seats", leave=route.leave)
        # A result has been saved already, by a roll that was let in.
        if route.name == "result" or self.allows(route):
            return route
        if self.solo:
            pooled = route.name == "rolling" and read(self.table(), SHARED, "round")
            if pooled and route.args[0].action.name == "attack":
                raise Refusal("others have declared on that target. Declare too: the GM rolls it")
            raise Refusal("that is for the GM's handheld")
        if passing and route.leave > 0:  # It must not be come back to.
            return go("code", go(route.name, *route.args), leave=route.leave)
        return go("code", route)

    def review(self, screens: Navigator) -> None:
        """Closes what a sync has made secret or another's, and whatever was opened from it."""
        for at, route in enumerate([each[0].route for each in screens.stack]):
            if route and not self.allows(route):
                screens.follow(Route(len(screens.stack) - at))
                screens.top().desk.abandon()
                screens.tell("", "The GM has changed something that was open here.")
                return
