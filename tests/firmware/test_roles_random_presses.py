"""Seeded random play on a handheld that holds secrets which its role may not see."""

import random

import pytest
from secret_table import LURKER, SPY, WEAKNESS, give_to, secret_party, share

from dicetower.campaign.sheet_conversion import ids_by_name
from shared_rules.engine.definitions import GAMES
from shared_rules.state.sheets import is_foe, is_player, seated
from tests.support.button_driver import CODE

pytestmark = pytest.mark.slow

KEYS = ["up", "down", "left", "right"] * 2 + ["ok"] * 7 + ["back"] * 2
WAYS = ["Party"] * 6 + ["History", "History", "Undo last", "Quick roll"]
SECRET_ROLLS = ("GM roll", "The GM's dice", "Mercenary: Attack")


def wander(rng, player, ways, after_each):
    player.menu(rng.choice(ways))
    keys = ["down"] * rng.choice([0, 0, 0, 1, 2, 4, 6]) + [rng.choice(["ok"] * 4 + ["right"])]
    keys += ["down"] * rng.choice([0, 0, 1, 2, 3, 5, 9]) + rng.choices(KEYS, k=rng.randrange(25))
    for key in keys + ["back"] * 12:
        player.press(key)
        if player.text()[0].startswith(("Campaigns", "Handheld")):
            player.press("back")
        if rng.random() < 0.01:
            player.restart()
        after_each()


def prepare(player, laptop, game):
    """The GM plays first, so the journal has secrets too, and leaves a fight going."""
    laptop.start(game, secret_party(game))
    for name in (LURKER, SPY):
        player.do(name, "Damage")
    if game == "critical":
        for who, action in (("Table", "GM roll"), ("Mercenary", "NPC attack")):
            player.do(who, action)
    laptop.sync()
    laptop.edit(LURKER, group="Ambush")
    laptop.sync()
    player.do("Table", "Initiative")
    player.press("ok", "ok")


class Watch:
    """Reads every screen, and every entry as it is recorded."""

    def __init__(self, player):
        self.player = player
        self.ids = ids_by_name(player.table())
        self.cursor = player.stored().log.journal.end

    def check_screen(self):
        table, screen = self.player.table(), self.player.screen()
        for name in (LURKER, SPY):
            assert not (table[self.ids[name]].get("hidden") and name[0] in screen), screen
        if not any(sheet.get("revealed") for sheet in table.values()):
            assert WEAKNESS[0] not in screen, screen
        assert not [words for words in SECRET_ROLLS if words in screen], screen

    def entries(self):
        """Those that have been made since this was last asked."""
        modules, journal = self.player.interpreter.modules, self.player.stored().log.journal
        unpack, entry = (
            modules["shared_rules.protocol.packing"].unpack,
            modules["shared_rules.state.entry"],
        )
        found = [
            entry.unpack_entry(unpack(entry.lengthen(body))[0])
            for _, kind, body in journal.after(self.cursor)
            if kind == modules["handheld.storage.records"].OWN
        ]
        self.cursor = journal.end
        return found


def doers(entry):
    named = [entry.params.get("who"), entry.params.get("payer"), entry.result.get("who")]
    return {each for who in named if who for each in (who if isinstance(who, list) else [who])}


def check_entries(entries, playable):
    for entry in entries:
        assert entry.audience == 0
        assert doers(entry) <= playable
        assert entry.action != "remove"
        assert entry.actor or entry.action in ("roll", "undo", "redo", "damage-roll", "resolve")
        if entry.action == "edit":
            assert {change[1] for change in entry.changes} <= playable


@pytest.mark.parametrize("characters", [1, 2])
@pytest.mark.parametrize("game", GAMES)
def test_a_player_sees_no_secret_and_acts_for_nobody_else(player, laptop, game, characters):
    rng = random.Random(f"{game} {characters}")
    prepare(player, laptop, game)
    table = player.table()
    pcs = [table[each]["name"] for each in seated(table) if is_player(table[each])]
    names = [pcs[1], "Guide"][:characters]
    laptop.sync()
    laptop.edit(names[0], group="Van")  # An entry about its own character that it did not make.
    laptop.sync()
    give_to(player, *names)
    watch = Watch(player)
    for _ in range(40):
        wander(rng, player, WAYS, watch.check_screen)
    entries = watch.entries()
    check_entries(entries, {watch.ids[name] for name in names})
    undone = {entry.undoes() for entry in entries} - {None}
    assert undone
    assert undone <= {entry.id for entry in entries}
    assert len([entry for entry in entries if entry.actor]) > 5


@pytest.mark.parametrize("keeps_code", [False, True], ids=["dropping code", "keeping code"])
@pytest.mark.parametrize("game", GAMES)
def test_a_locked_handheld_shows_no_secret_whatever_the_gm_did(player, laptop, game, keeps_code):
    rng = random.Random(f"{game} {keeps_code}")
    player.keeps_code = keeps_code
    player.restart()
    prepare(player, laptop, game)
    share(player)
    watch, played = Watch(player), 0
    for _ in range(8):
        table = player.table()
        friends = {each for each in seated(table) if not is_foe(table[each])}
        for _ in range(4):
            wander(rng, player, WAYS, watch.check_screen)
        entries = watch.entries()
        check_entries(entries, {each for each in friends if not table[each].get("hidden")})
        played += len(entries)
        player.menu("Unlock")
        player.wait(60_000)  # For any wrong codes that the wandering has tried.
        player.press(*CODE, "ok")
        assert player.selected() == "Lock"
        wander(rng, player, ["Party"], lambda: None)
        player.menu()
        player.wait(20_000)
        watch.entries()
    assert played > 5
