"""What people do at a handheld and at the laptop."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from dicetower.campaign.campaign import game_of
from dicetower.play import actions
from shared_rules.dice.random_source import FairSource
from shared_rules.engine import definitions, play
from shared_rules.engine.roll_action import ROLL
from shared_rules.errors import Refusal
from shared_rules.protocol.packing import pack
from shared_rules.state.entry import Entry
from shared_rules.state.sheets import SHARED, is_foe, read, seated
from tests.support.sync_simulation.expected import PURSES

if TYPE_CHECKING:
    from dicetower.campaign.campaign import Campaign
    from shared_rules.engine.definitions import Action, Game, Param
    from shared_rules.state.sheets import Table
    from tests.support.sync_simulation.decisions import Decisions
    from tests.support.sync_simulation.expected import Expected
    from tests.support.sync_simulation.handheld import FaultyHandheld

_CROWDED_BYTES = 1900  # Four devices may each add to it, and it still has to fit a handheld.
_KEYS = ("ok", "ok", "ok", "ok", "down", "down", "right", "up")
_NUMBERS = (0, 1, 2, 3, 6, 12, 30)
_WORDS = ("Zed", "Émile", "Old Rope")


class UserActions:
    def __init__(self, decisions: Decisions, expected: Expected) -> None:
        self._decisions = decisions
        self._expected = expected
        self._dice = FairSource(decisions.noise(8))

    def at_handheld(self, handheld: FaultyHandheld, kind: str) -> None:
        with handheld.mortal(), suppress(handheld.module("shared_rules.errors").Refusal, Refusal):
            handheld.go_home()
            handheld.app._context.abandon()
            if kind == "presses":
                self._press(handheld)
                return
            handheld.give_up_rolls_if_full()
            handheld.store.require_room()
            if kind in ("undo", "redo"):
                self._undo(handheld, kind)
            else:
                self._record(handheld, kind)
            # As the main loop does after a press.
            handheld.app._connections.nudge_laptop()
            handheld.app._context.tidy(False)
            handheld.give_up_rolls_if_full()
        with handheld.mortal():
            handheld.wait(self._decisions.pick((10, 1600)))

    def open_campaign(self, handheld: FaultyHandheld, campaign: str) -> None:
        """Opens a campaign, or starts one if given a game."""
        with handheld.mortal(), suppress(handheld.module("shared_rules.errors").Refusal):
            handheld.go_home()
            handheld.app._context.abandon()
            handheld.give_up_rolls_if_full()
            handheld.module("handheld.screens.campaigns").SCREEN(handheld.app._context).choose(
                campaign
            )
            handheld.app._follow_store()

    def delete_campaign(self, handheld: FaultyHandheld, campaign: str) -> None:
        with handheld.mortal(), suppress(handheld.module("shared_rules.errors").Refusal):
            handheld.go_home()
            handheld.app._context.abandon()
            handheld.module("handheld.storage.delete_campaign").delete(handheld.store, campaign)
            handheld.app._follow_store()

    def _press(self, handheld: FaultyHandheld) -> None:
        """Presses random buttons, which may stop in the middle of a roll."""
        screens, base = handheld.app._screens, handheld.module("handheld.ui.screen")
        if len(pack(handheld.table())) > _CROWDED_BYTES or self._decisions.one_in(3):
            screens.follow(base.go("quick_roll"))
            handheld.press("ok")
        elif handheld.table():
            screens.follow(base.go("party"))
            handheld.press(
                *[self._decisions.pick(_KEYS) for _ in range(3 + self._decisions.below(6))]
            )

    def _record(self, handheld: FaultyHandheld, kind: str) -> None:
        context, rules = handheld.app._context, handheld.module("shared_rules.engine.play")
        is_gm = handheld.store.role() != "player"
        table = handheld.table() if is_gm else context.table()
        if not context.game() or kind == "roll":
            entry = rules.Play(context.action("roll"), {"expr": "2d6"}).advance(
                {}, self._dice.throw
            )
        elif kind == "action":
            entry = self._play(context.game(), table, rules, is_gm)
        else:
            entry = self._edit(kind if is_gm else "purse", table)
        if entry:
            context.record(entry)

    def _undo(self, handheld: FaultyHandheld, kind: str) -> None:
        store, items = handheld.store, []
        is_gm, depth = store.role() != "player", self._decisions.pick((1, 1, 3, 12))
        newest_first = handheld.module("handheld.storage.history").newest_first
        for item in newest_first(store.log, store.log.journal.end, {}):
            own = item.entry.id.startswith(store.author.device)
            if item.entry.can_be_undone() and item.undone == (kind == "redo") and (own or is_gm):
                items.append(item)
            if len(items) == depth:
                break
        if items:
            before, item = set(handheld.written), self._decisions.pick(items)
            try:
                if kind == "undo":
                    handheld.module("handheld.storage.undo").undo(store, item)
                else:
                    device = "" if is_gm else store.author.device
                    handheld.module("handheld.storage.redo").redo(store, item, device)
            finally:
                if is_gm and read(handheld.table(), SHARED, "veiled"):
                    self._expected.unveiled_undos |= handheld.written - before

    def at_laptop(self, campaign: Campaign, kind: str) -> None:
        with suppress(Refusal):
            if kind == "undo":
                recent = [each.entry.id for each in campaign.log(campaign.position() - 12)]
                campaign.undo(self._decisions.pick(recent))
                return
            if kind == "redo":
                campaign.redo()
                return
            table = campaign.table()
            if kind in ("roll", "presses"):
                entry: Any = play.Play(ROLL, {"expr": "d20"}).advance({}, self._dice.throw)
                entry.audience = self._decisions.below(2)
            elif kind == "action":
                entry = self._play(game_of(campaign), table, play, True)
            else:
                entry = self._edit(kind, table)
            if entry:
                actions.record(campaign, entry)

    def _edit(self, kind: str, table: Table) -> Entry:
        decisions, seats = self._decisions, seated(table)
        foes = [each for each in seats if is_foe(table[each])]
        change: list[Any] = [
            "add",
            SHARED,
            decisions.pick(PURSES),
            1 + decisions.below(2**24),
            None,
            None,
        ]
        if kind == "edit" and seats:
            who = decisions.pick(seats)
            counts = sorted(name for name, value in table[who].items() if type(value) is int)
            change = ["set", who, decisions.pick(counts), decisions.below(12)]
        elif kind == "rename":
            change = ["set", SHARED, "name", decisions.pick(_WORDS)]
        elif kind == "secret" and foes:
            who, critical = decisions.pick(foes), table[SHARED]["game"] == "critical"
            hide = ["set", who, "hidden", None if table[who].get("hidden") else True]
            weakness = ["set", who, "weakness", {"name": self._expected.marker()}]
            reveal = ["set", who, "revealed", None if table[who].get("revealed") else True]
            sheet = table[who] | {"name": self._expected.marker(), "hidden": True}
            sheet = {name: sheet[name] for name in sheet if name not in ("weakness", "revealed")}
            lurker = ["make", "+0", sheet | {"seat": len(table)}]
            options: list[Any] = [hide, hide, ["remove", who]]
            options += [weakness, weakness, reveal] * critical
            options += [lurker, lurker] * (len(pack(table)) < _CROWDED_BYTES)
            change = decisions.pick(options)
        params = {"who": change[1]} if change[1] in seats else {}
        return Entry("remove" if change[0] == "remove" else "edit", params, {}, [], [change])

    def _play(self, game: Game, table: Table, rules: Any, is_gm: bool) -> Any:
        """Plays an action from a menu with random parameters, which its rule may refuse."""
        decisions = self._decisions
        who = decisions.pick([SHARED, *seated(table)])
        names = game.menu(table, who).split()
        if len(pack(table)) > _CROWDED_BYTES:
            names = [name for name in names if not name.startswith(("add", "save-"))]
        action = game.action(decisions.pick(names[: decisions.pick((2, 99))])) if names else None
        if action is None or (action.secret and not is_gm):
            return None
        playing = rules.Play(action, self._params(action, who, table))
        step = playing.advance(table, self._dice.throw)
        while isinstance(step, rules.Choice):
            playing.params[step.name] = decisions.pick(step.options)[0]
            step = playing.advance(table, self._dice.throw)
        return step

    def _params(self, action: Action, who: str, table: Table) -> dict[str, Any]:
        params: dict[str, Any] = {}
        for param in action.params:
            usual = param.required or param.start is not None or param.name == "who"
            if param.when == definitions.LATE or not (usual or self._decisions.one_in(5)):
                continue
            values = self._values(param, params, table)
            if param.name == "who" and who in values:
                values = [who]
            if values:
                value = self._decisions.pick(values)
                params[param.name] = [value] if param.many else value
            elif param.required:
                raise Refusal("there is nothing to pick")
        return params

    def _values(self, param: Param, params: dict[str, Any], table: Table) -> list[Any]:
        if param.kind == definitions.CHARACTER:
            among = params.get(param.among) or seated(table)
            among = among if isinstance(among, list) else [among]
            return [each for each in among if param.allows(table[each])]
        if param.kind == definitions.NUMBER:
            low, high = param.options
            high = 2 if param.name == "count" else high
            return [number for number in _NUMBERS if low <= number <= high] or [low]
        if param.kind == definitions.ITEM:
            return list(param.offers(table, params)) if param.offers else []
        kinds = {
            definitions.FLAG: (True,),
            definitions.CHOICE: param.options,
            definitions.TEXT: _WORDS,
        }
        return list(kinds.get(param.kind, ("d6", "2d6+1")))
