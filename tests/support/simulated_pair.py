"""A simulated handheld and a laptop, with the real bridge between them."""

import re

from dicetower.campaign import catalog
from dicetower.campaign.entry_json import Reporter
from dicetower.campaign.party import edit, import_party
from dicetower.campaign.samples import read_sample
from dicetower.campaign.sheet_conversion import ids_by_name
from dicetower.db import handheld_notices
from dicetower.play.actions import play_action
from dicetower.sim.cable import sync
from tests.support.button_driver import Player
from tests.support.pixel_checks import check_screen


class WatchedPlayer(Player):
    """A Player that checks the pixels against the screen's text after every press."""

    def press(self, *keys):
        for key in keys:
            super().press(key)
            check_screen(self)

    def stored(self):
        """The firmware's own record of who it is and what it holds."""
        return self.interpreter.main["app"]._store

    def table(self):
        return self.stored().log.table

    def sheet(self, name):
        return self.table()[ids_by_name(self.table())[name]]

    def begin(self, who, action, **choices):
        """Sets a roll up with real dice, and goes as far as the first die."""
        self.set_up(who, action, **{"Dice": "Real"} | choices)
        self.press("ok")

    def set_up(self, who, action, **choices):
        self.menu("Party", who, action)
        if not re.search(r"◀|\bok:", self.screen()):  # Its first choice is made from a grid.
            self.tap(choices.get("Skill", "-").strip("-") or self.selected())
        for label, value in choices.items():
            self.set(label.replace("_", " "), value)

    def do(self, who, action, **choices):
        """Plays an action that has no dice."""
        self.set_up(who, action, **choices)
        self.press("ok")

    def hit(self, who, target, *faces):
        self.begin(who, "Attack", Target=target)
        self.enter(*faces)


class Laptop:
    def __init__(self, database, player):
        self.database = database
        self.player = player

    @property
    def campaign(self):
        return catalog.require_current(self.database)

    def prepare(self, game, party=None):
        """A new current campaign, of the sample party unless one is given."""
        return import_party(self.database, party or read_sample(game)[1], game)

    def start(self, game, party=None):
        self.prepare(game, party)
        self.sync(move=True)

    def sync(self, player=None, *, move=False):
        player = player or self.player
        session = sync(player, self.database, move=move)
        check_screen(player)
        return session

    def log(self):
        """The entries after the import, as `dicetower log --json` has them."""
        reporter = Reporter(self.campaign)
        return [reporter.report(logged) for logged in self.campaign.log(1)]

    def synced_log(self):
        self.sync()
        assert self.player.table() == self.campaign.table()
        return self.log()

    def read_notices(self):
        found = handheld_notices.open_notices(self.database)
        for notice in found:
            handheld_notices.dismiss(self.database, notice.id)
        return [f"{notice.title}: {notice.detail}" for notice in found]

    def edit(self, who, **values):
        edit(self.campaign, ids_by_name(self.campaign.table())[who], values)

    def do(self, action, dice=None, **params):
        return play_action(self.campaign, action, params, dice)


def faces(entry):
    return [(die["sides"], die["face"], die["source"]) for die in entry["dice"]]


def account(player):
    """Every page of a result, as one line."""
    pages = [player.screen()]
    while pages[-1].endswith("▼"):
        player.press("down")
        pages.append(player.screen())
    return " ".join(pages).replace("  ▼", "").replace("\n", " ")
