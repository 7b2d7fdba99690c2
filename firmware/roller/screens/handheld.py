"""The handheld's own settings. A player's has none that would make it another's."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roller import VERSION
from roller.board.settings import read_settings, save_settings
from roller.screens.base import go
from roller.screens.menu import Menu
from roller.store.keys import count, forget_laptops
from shared_rules.boards import PARTS, pins_of
from shared_rules.link.identity import MOST_LETTERS
from shared_rules.refusal import Refusal
from shared_rules.table.sheets import names_of, seated

if TYPE_CHECKING:
    from typing import Any

    from roller.desk import Desk
    from roller.screens.base import Route


class Handheld(Menu):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "Handheld")
        self._forgetting = False  # `ok` has been pressed once on that row.
        self._parts = read_settings(desk.board)[0]

    def refresh(self) -> None:
        desk, shelf = self.desk, self.desk.shelf
        rows = [("name", "Name", shelf.name())]
        if desk.guard:
            rows.append(("role", "Player", self._whose() or "Nobody here"))
        else:
            rows.append(("role", "Role", "Shared" if desk.lock else "GM"))
        if desk.lock:
            rows.append(("code", "Change code", ""))
        rows.append(("dice", "Test a die", ""))
        charge = desk.board.battery()
        if charge is not None:
            shown = f"{charge}%" if shelf.identity.get("gauge") else "Off"
            rows.append(("gauge", "Battery gauge", shown))
        if shelf.has_radio:
            radio = shelf.identity.get("radio", True)
            rows.append(("radio", "Bluetooth", "On" if radio else "Off"))
            if not desk.guard:
                rows += [("pairing", "Pair laptop", "")] if radio else []
                shown = "ok again" if self._forgetting else str(count())
                rows.append(("forget", "Forget laptops", shown))
        settings = self._parts
        for part in PARTS:
            if None not in pins_of(settings["pins"], part):
                shown = "Muted" if part == "buzzer" and settings["mute"] else "On"
                label = part[0].upper() + part[1:]
                rows.append((part, label, shown if part in settings["parts"] else "Off"))
        self.list.fill(rows + [("selftest", "Self-test", ""), ("about", "About", "")])

    def _change(self, part: str) -> None:
        """Off, on, and for the buzzer muted."""
        parts, mute = self._parts["parts"], self._parts["mute"]
        changes: dict[str, Any] = {"parts": parts}
        if part == "buzzer":
            changes["mute"] = part in parts and not mute
        if part not in parts:
            changes["parts"] = parts + [part]
        elif not changes.get("mute"):
            changes["parts"] = [each for each in parts if each != part]
        save_settings(self.desk.board, changes)
        self._parts = read_settings(self.desk.board)[0]

    def _whose(self) -> str:
        table = self.desk.table()
        return names_of(table, self.desk.mine(seated(table)))

    def press(self, key: str) -> Route | None:
        forgetting = self._forgetting
        route = super().press(key)
        if forgetting:
            self._forgetting = False
        if not route:
            self.refresh()
        return route

    def choose(self, value: str) -> Route | None:
        desk, shelf = self.desk, self.desk.shelf
        if value == "name":
            return go("keyboard", "Name", shelf.identity.get("name", ""), False, self._named)
        if value == "about":
            waiting = f"Waiting for the laptop: {shelf.ledger.waiting}"
            return go("notice", "dicetower", [shelf.name(), "Firmware " + VERSION, waiting])
        if value in ("dice", "selftest"):
            return go(value)
        if value in PARTS:
            self._change(value)
        elif value in ("gauge", "radio"):
            shelf.assign({value: not shelf.identity.get(value, value == "radio")})
        elif desk.guard:
            whose = "It plays " + (self._whose() or "nobody in this campaign") + "."
            return go("notice", "", [whose, "Only the laptop can change that."])
        elif value == "forget":
            if self._forgetting:
                forget_laptops()
            self._forgetting = True
        elif value == "role" and desk.lock:
            shelf.assign({"role": "gm"})
        else:
            return go("pairing" if value == "pairing" else "code")
        return None

    def _named(self, name: str) -> None:
        if not 0 < len(name) <= MOST_LETTERS:
            raise Refusal(f"a name has 1 to {MOST_LETTERS} letters")
        self.desk.shelf.assign({"name": name})


SCREEN = Handheld
