"""What one character can do, or the table, or everyone in turn. The cursor is on the likeliest."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roller.screens.base import EVERYONE, FINISH, go
from roller.screens.menu import Menu
from shared_rules.games.play import GONE
from shared_rules.games.story import label_of
from shared_rules.games.turns import waiting
from shared_rules.refusal import Refusal
from shared_rules.table.sheets import SHARED, is_foe, is_player, is_seated, name_of, read, seated

if TYPE_CHECKING:
    from typing import Any

    from roller.desk import Desk
    from roller.screens.base import Route


class Actions(Menu):
    """A row's value is an action's name, or a saved roll."""

    def __init__(self, desk: Desk, subject: str) -> None:
        super().__init__(desk, "")
        self._subject = subject
        self.list.describe = lambda name: (name, label_of(name), "")

    def enter(self) -> Route | None:
        desk, subject, fresh = self.desk, self._subject, not self.list.rows
        self.refresh()
        fighting = desk.game and desk.game.each and read(desk.table(), SHARED, "round")
        if fresh and (subject in (EVERYONE, SHARED) or (desk.can_act(subject) and not fighting)):
            # Someone who has not rolled yet is offered what the last player did.
            habits = desk.shelf.ledger.habits
            last = habits.last(subject, having="dice") or habits.last(having="dice")
            if last and last[1] == "morale":  # One of a group makes that save for them all.
                last = None
            for value, label, _ in self.list.rows:
                if last and (value == last[1] or (label and label == last[3].get("name"))):
                    self.list.select(value)
            # A party is made one character after another.
            last = habits.last()
            if not subject and (last[1] == "create" if last else not seated(desk.table())):
                self.list.select("create")
        # The party's cursor comes to whoever's turn it is, so `ok` alone must not hurt them.
        game = desk.game if fresh and self.list.value() == "damage" else None
        if game and [subject] == waiting(game, desk.table())[1][:1]:
            self.list.select("end-turn")
        return None

    def refresh(self) -> None:
        desk, table, subject = self.desk, self.desk.table(), self._subject
        each = desk.game.each.split() if desk.game else []
        fight = read(table, SHARED, "round")
        saved = read(table, subject, "rolls", [])
        if subject == EVERYONE:
            self.title, names = "Everyone", each
        elif subject == SHARED:
            self.title = "Table"
            names = desk.menu(subject) + (["end-turn", "end-fight"] if fight else [])
            foes = [table[each] for each in seated(table) if is_foe(table[each])]
            if desk.game and not all(map(desk.game.able, foes)):
                names.append("remove-fallen")
            names.append("settings")
        elif not is_seated(table, subject):
            self.passing = True
            raise Refusal(GONE)
        else:
            self.title = name_of(table, subject)
            names = desk.menu(subject)
            names += (["end-turn"] if fight else []) + ["edit", "save-roll"]
            names += ["forget-roll"] if saved else []
            if table[subject].get("hidden"):
                names.insert(0, "show")
            elif not (is_player(table[subject]) or desk.guard):
                names.append("hide")
            names.append("remove")
        if desk.guard:
            names = [name for name in names if desk.offers(go("form", name, subject))]
        rows: list[tuple[Any, str, str]] = [(name, "", "") for name in names]
        own = desk.menu(subject) + ["show"] if each and saved else ()
        at = len([name for name in names if name in own]) if own else 0
        self.list.fill(
            rows[:at] + [(roll, roll["name"], roll["expr"]) for roll in saved] + rows[at:]
        )

    def choose(self, value: Any) -> Route | None:
        desk, table, subject = self.desk, self.desk.table(), self._subject
        if value in ("edit", "settings"):
            return go("editor", subject, leave=1)
        if value in ("hide", "show") and desk.game:
            from shared_rules.games.editing import edit_changes

            values = {"hidden": value == "hide" or None}
            desk.record(edit_changes(desk.game, table, subject, values))
            desk.stay = True
            return FINISH
        if isinstance(value, dict):
            return go("form", "named-roll", subject, {"name": value["name"]})
        if subject == EVERYONE:
            players = [each for each in seated(table) if is_player(table[each])]
            desk.series = [each for each in players if desk.can_act(each)]
            if not desk.series:
                raise Refusal("no player's character can roll")
            subject = desk.series[0]
        return go("form", value, subject)


SCREEN = Actions
