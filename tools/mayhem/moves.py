"""What people do at a handheld and at the laptop."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from dicetower.campaign import actions
from mayhem.witness import PURSES
from shared_rules.dice.fair import FairSource
from shared_rules.dice.quick import ROLL
from shared_rules.games import declare, play
from shared_rules.packing import pack
from shared_rules.refusal import Refusal
from shared_rules.table.entry import Entry
from shared_rules.table.sheets import SHARED, is_foe, read, seated

if TYPE_CHECKING:
    from dicetower.campaign.campaign import Campaign
    from mayhem.chance import Chance
    from mayhem.unit import Unit
    from mayhem.witness import Witness
    from shared_rules.games.declare import Action, Game, Param
    from shared_rules.table.sheets import Table

_CROWDED_BYTES = 1900  # Four devices may each add to it, and it still has to fit a handheld.
_KEYS = ("ok", "ok", "ok", "ok", "down", "down", "right", "up")
_NUMBERS = (0, 1, 2, 3, 6, 12, 30)
_WORDS = ("Zed", "Émile", "Old Rope")


class Moves:
    def __init__(self, chance: Chance, witness: Witness) -> None:
        self._chance = chance
        self._witness = witness
        self._dice = FairSource(chance.noise(8))

    def at_handheld(self, unit: Unit, kind: str) -> None:
        with unit.mortal(), suppress(unit.module("shared_rules.refusal").Refusal, Refusal):
            unit.app._screens.go_home()
            unit.app._desk.abandon()
            if kind == "presses":
                self._press(unit)
                return
            unit.give_up_rolls_if_full()
            unit.shelf.ledger.require_room()
            if kind in ("undo", "redo"):
                self._undo(unit, kind)
            else:
                self._record(unit, kind)
            # As the main loop does after a press.
            unit.app._links.tell_laptop()
            unit.shelf.ledger.tidy(False)
            unit.give_up_rolls_if_full()
        with unit.mortal():
            unit.wait(self._chance.pick((10, 1600)))

    def open_campaign(self, unit: Unit, campaign: str) -> None:
        """Or starts one, given a game."""
        with unit.mortal(), suppress(unit.module("shared_rules.refusal").Refusal):
            screens = unit.app._screens
            screens.go_home()
            unit.app._desk.abandon()
            unit.give_up_rolls_if_full()
            unit.module("roller.screens.campaigns").SCREEN(unit.app._desk).choose(campaign)
            unit.app._follow_table()

    def delete_campaign(self, unit: Unit, campaign: str) -> None:
        with unit.mortal(), suppress(unit.module("shared_rules.refusal").Refusal):
            unit.app._screens.go_home()
            unit.app._desk.abandon()
            unit.module("roller.store.deleting").delete(unit.shelf, campaign)
            unit.app._desk.drop_game()
            unit.app._follow_table()

    def _press(self, unit: Unit) -> None:
        """It may well end in the middle of a roll."""
        screens, base = unit.app._screens, unit.module("roller.screens.base")
        if len(pack(unit.table())) > _CROWDED_BYTES or self._chance.one_in(3):
            screens.follow(base.go("quick"))
            unit.press("ok")
        elif unit.table():
            screens.follow(base.go("party"))
            unit.press(*[self._chance.pick(_KEYS) for _ in range(3 + self._chance.below(6))])

    def _record(self, unit: Unit, kind: str) -> None:
        desk, rules = unit.app._desk, unit.module("shared_rules.games.play")
        is_gm = unit.shelf.role() != "player"
        table = unit.table() if is_gm else desk.table()
        if not desk.game or kind == "roll":
            entry = rules.Play(desk.action("roll"), {"expr": "2d6"}).advance({}, self._dice.throw)
        elif kind == "action":
            entry = self._play(desk.game, table, rules, is_gm)
        else:
            entry = self._edit(kind if is_gm else "purse", table)
        if entry:
            desk.record(entry)

    def _undo(self, unit: Unit, kind: str) -> None:
        shelf, items = unit.shelf, []
        is_gm, depth = shelf.role() != "player", self._chance.pick((1, 1, 3, 12))
        newest_first = unit.module("roller.store.past").newest_first
        for item in newest_first(shelf.ledger, shelf.ledger.journal.end, {}):
            own = item.entry.id.startswith(shelf.author.device)
            if item.entry.can_be_undone() and item.undone == (kind == "redo") and (own or is_gm):
                items.append(item)
            if len(items) == depth:
                break
        if items:
            before, item = set(unit.written), self._chance.pick(items)
            try:
                if kind == "undo":
                    unit.module("roller.store.rewinding").undo(shelf, item)
                else:
                    device = "" if is_gm else shelf.author.device
                    unit.module("roller.store.redoing").redo(shelf, item, device)
            finally:
                if is_gm and read(unit.table(), SHARED, "veiled"):
                    self._witness.unveiled_undos |= unit.written - before

    def at_laptop(self, campaign: Campaign, kind: str) -> None:
        with suppress(Refusal):
            if kind == "undo":
                recent = [each.entry.id for each in campaign.log(campaign.position() - 12)]
                campaign.undo(self._chance.pick(recent))
                return
            if kind == "redo":
                campaign.redo()
                return
            table = campaign.table()
            if kind in ("roll", "presses"):
                entry: Any = play.Play(ROLL, {"expr": "d20"}).advance({}, self._dice.throw)
                entry.audience = self._chance.below(2)
            elif kind == "action":
                entry = self._play(actions.game_of(campaign), table, play, True)
            else:
                entry = self._edit(kind, table)
            if entry:
                actions.record(campaign, entry)

    def _edit(self, kind: str, table: Table) -> Entry:
        chance, seats = self._chance, seated(table)
        foes = [each for each in seats if is_foe(table[each])]
        change: list[Any] = [
            "add",
            SHARED,
            chance.pick(PURSES),
            1 + chance.below(2**24),
            None,
            None,
        ]
        if kind == "edit" and seats:
            who = chance.pick(seats)
            counts = sorted(name for name, value in table[who].items() if type(value) is int)
            change = ["set", who, chance.pick(counts), chance.below(12)]
        elif kind == "rename":
            change = ["set", SHARED, "name", chance.pick(_WORDS)]
        elif kind == "secret" and foes:
            who, critical = chance.pick(foes), table[SHARED]["game"] == "critical"
            hide = ["set", who, "hidden", None if table[who].get("hidden") else True]
            weakness = ["set", who, "weakness", {"name": self._witness.marker()}]
            reveal = ["set", who, "revealed", None if table[who].get("revealed") else True]
            sheet = table[who] | {"name": self._witness.marker(), "hidden": True}
            sheet = {name: sheet[name] for name in sheet if name not in ("weakness", "revealed")}
            lurker = ["make", "+0", sheet | {"seat": len(table)}]
            options: list[Any] = [hide, hide, ["remove", who]]
            options += [weakness, weakness, reveal] * critical
            options += [lurker, lurker] * (len(pack(table)) < _CROWDED_BYTES)
            change = chance.pick(options)
        params = {"who": change[1]} if change[1] in seats else {}
        return Entry("remove" if change[0] == "remove" else "edit", params, {}, [], [change])

    def _play(self, game: Game, table: Table, rules: Any, is_gm: bool) -> Any:
        """Something from a menu, with any parameters. Its rule may yet refuse."""
        chance = self._chance
        who = chance.pick([SHARED, *seated(table)])
        names = game.menu(table, who).split()
        if len(pack(table)) > _CROWDED_BYTES:
            names = [name for name in names if not name.startswith(("add", "save-"))]
        action = game.action(chance.pick(names[: chance.pick((2, 99))])) if names else None
        if action is None or (action.secret and not is_gm):
            return None
        playing = rules.Play(action, self._params(action, who, table))
        step = playing.advance(table, self._dice.throw)
        while isinstance(step, rules.Choice):
            playing.params[step.name] = chance.pick(step.options)[0]
            step = playing.advance(table, self._dice.throw)
        return step

    def _params(self, action: Action, who: str, table: Table) -> dict[str, Any]:
        params: dict[str, Any] = {}
        for param in action.params:
            usual = param.required or param.start is not None or param.name == "who"
            if param.when == declare.LATE or not (usual or self._chance.one_in(5)):
                continue
            values = self._values(param, params, table)
            if param.name == "who" and who in values:
                values = [who]
            if values:
                value = self._chance.pick(values)
                params[param.name] = [value] if param.many else value
            elif param.required:
                raise Refusal("there is nothing to pick")
        return params

    def _values(self, param: Param, params: dict[str, Any], table: Table) -> list[Any]:
        if param.kind == declare.CHARACTER:
            among = params.get(param.among) or seated(table)
            among = among if isinstance(among, list) else [among]
            return [each for each in among if param.allows(table[each])]
        if param.kind == declare.NUMBER:
            low, high = param.options
            high = 2 if param.name == "count" else high
            return [number for number in _NUMBERS if low <= number <= high] or [low]
        if param.kind == declare.ITEM:
            return list(param.offers(table, params)) if param.offers else []
        kinds = {declare.FLAG: (True,), declare.CHOICE: param.options, declare.TEXT: _WORDS}
        return list(kinds.get(param.kind, ("d6", "2d6+1")))
